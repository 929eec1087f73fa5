package model

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/deltalab-go/deltalab"
	"github.com/deltalab-go/deltalab/learn/perceptron"
	"github.com/deltalab-go/deltalab/vision/stimulus"
)

// The delta rule sets O and Q against each other more than any other capitals.
func Example() {
	texts, canvas, _ := stimulus.Letters("upper")
	letters, _ := stimulus.Glyphs(texts, stimulus.Font{}, canvas)
	m, _ := New(letters, perceptron.Saturating)
	patterns, _ := m.Patterns(letters)
	result, err := m.Network.Train(context.Background(), patterns, perceptron.LetterSettings())
	response, _ := m.Respond(patterns.Inputs[16])
	rivals := m.Rivals()[0]
	fmt.Println(result.Stop, err, response, rivals.A, rivals.B)
	// Output: goal reached <nil> Q O Q
}

func TestReadTableFindsTheTargets(t *testing.T) {
	for _, c := range []struct {
		data    string
		columns ReadOptions
		want    string
	}{
		{"x,Label,y\n1,7,2", ReadOptions{}, "[x y] [Label] [[1 2]] [7] []"},
		{"id,target_a,x,target_b\nr,0.5,2,1", ReadOptions{}, "[x] [target_a target_b] [[2]] [] [[0.5 1]]"},
		{"x,kind\n1,cat", ReadOptions{}, "[x] [kind] [[1]] [cat] []"},
		{"x,y,z\n1,2,3", ReadOptions{Targets: []string{"Y"}, Inputs: []string{"z"}, Classes: true}, "[z] [y] [[3]] [2] []"},
		{"x,y\n1,0\nNA,1", ReadOptions{}, `line 3, column "x": found "NA", expected a number`},
		{"x,note,label\n1,,a\n2,odd,b", ReadOptions{}, "[x] [label] [[1] [2]] [a b] []"},
		{"x,y,label\n1,2?,a\n2,3,b", ReadOptions{}, `column "y" has a number here and none on line 2`},
		{"0,1\n1,0", ReadOptions{}, "add a header"},
		{"x,x,y\n1,0,1", ReadOptions{}, "two columns have one name"},
	} {
		table, err := ReadTable(strings.NewReader(c.data), deltalab.TableFormat{}, c.columns)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(table.Columns, table.TargetColumns, table.Inputs, table.Classes, table.Targets)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.data, got, c.want)
		}
	}
}

func TestTableModelSurvivesItsFile(t *testing.T) {
	table, _ := ReadTable(strings.NewReader("a,A,kind\n1,0,x\n0,1,y"), deltalab.TableFormat{}, ReadOptions{})
	m, _ := NewForTable(table, perceptron.Logistic)
	m.Network.Randomize(1, 1)
	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		t.Fatal(err)
	}
	read, err := Read(&file)
	if err != nil || !reflect.DeepEqual(read, m) {
		t.Fatalf("got %+v, %v; want %+v", read, err, m)
	}
	table, err = read.ReadTable(strings.NewReader("A,extra,a\n2,,3"), deltalab.TableFormat{})
	if err != nil || !slices.Equal(table.Inputs[0], []float64{3, 2}) {
		t.Errorf("columns in another order: %+v, %v", table, err)
	}
}

func TestVersion1Opens(t *testing.T) {
	stored, _ := os.ReadFile("testdata/v1.npz")
	m, err := Read(bytes.NewReader(stored))
	if err != nil {
		t.Fatal(err)
	}
	letters, _ := stimulus.Glyphs(m.Labels, stimulus.Font{}, *m.Origin.Layout)
	if response, outputs := m.Respond(letters.Map(1).Pix); response != "Ж" || outputs[1] < 0.8 || m.Network.Bias[0] == 0 {
		t.Errorf("responded %s with %v", response, outputs)
	}
}

func FuzzReadTable(f *testing.F) {
	f.Add("x,y,label\n1,2,a\n")
	f.Add("x;target\n1,5;0\n")
	f.Fuzz(func(t *testing.T, data string) {
		table, err := ReadTable(strings.NewReader(data), deltalab.TableFormat{}, ReadOptions{})
		if err == nil && len(table.Inputs) != len(table.Classes)+len(table.Targets) {
			t.Fatalf("rows and targets differ: %+v", table)
		}
	})
}
