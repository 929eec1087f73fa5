package similarity

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/deltalab-go/deltalab"
	"github.com/deltalab-go/deltalab/vision/classimage"
	"github.com/deltalab-go/deltalab/vision/mapset"
	"github.com/deltalab-go/deltalab/vision/plane"
)

func random(r *rand.Rand, labels string, width, height int) *mapset.Set {
	set, left := mapset.New(strings.Split(labels, ""), width, height), r.IntN(width)
	for i := range set.Pix {
		if i%width >= left {
			set.Pix[i] = r.NormFloat64()
		}
	}
	return set
}

// plain is the definition of the cross-correlation.
func plain(a, b plane.Plane) (best float64) {
	for dy := -a.Height; dy <= a.Height; dy++ {
		for dx := -a.Width; dx <= a.Width; dx++ {
			sum := 0.0
			for i, v := range a.Pix {
				if x, y := i%a.Width+dx, i/a.Width+dy; x >= 0 && y >= 0 && x < a.Width && y < a.Height {
					sum += v * b.At(x, y)
				}
			}
			best = max(best, sum)
		}
	}
	return best
}

func TestScoresMatchThePlainLoop(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 80 {
		width, height := 1+r.IntN(18), 1+r.IntN(10)
		result, err := Compare(t.Context(), random(r, "abc", width, height), random(r, "cab", width, height), Settings{Unclipped: true, Permutations: 1})
		if err != nil {
			t.Fatal(err)
		}
		for i, p := range result.Pairs {
			others := (plain(p.Maps[0], result.Pairs[(i+1)%3].Maps[1]) + plain(p.Maps[0], result.Pairs[(i+2)%3].Maps[1])) / 2
			if want := plain(p.Maps[0], p.Maps[1]); !(math.Abs(p.CrossCorrelation-want) < 1e-12 && math.Abs(p.Mismatched-others) < 1e-12) {
				t.Fatalf("%d × %d: got %v and %v, want %v and %v", width, height, p.CrossCorrelation, p.Mismatched, want, others)
			}
		}
	}
}

func TestThePermutationTestHoldsItsLevel(t *testing.T) {
	r, alarms := rand.New(rand.NewPCG(2, 2)), 0
	for seed := range uint64(500) {
		a := random(r, "abcdefg", 5, 8)
		s := Settings{Permutations: 99, Seed: seed, Unclipped: true}
		null, _ := Compare(t.Context(), a, random(r, "abcdefg", 5, 8), s)
		if same, _ := Compare(t.Context(), a, a, s); same.P > 0.03 {
			t.Fatalf("a set against itself has p = %v", same.P)
		} else if null.P <= 0.05 {
			alarms++
		}
	}
	if alarms < 12 || alarms > 38 {
		t.Errorf("%d false alarms in 500", alarms)
	}
}

func line(labels string, values ...float64) *mapset.Set {
	return &mapset.Set{Width: len(values) / len(labels), Height: 1, Labels: strings.Split(labels, ""), Pix: values}
}

func TestOptionsAndWhatIsNamed(t *testing.T) {
	a, b := line("xyz", 3, 4, 0.2, 0, 0, 0, 1, 1, 1), line("xyw", 4, 3, 0, 1, 0, 0, 1, 1, 1)
	b.SetLayer("significant", []float64{4, 0, 0, 1, 0, 0, 0, 0, 0}, 3, 1, 3)
	b.SetLayer("halves", slices.Repeat([]float64{1, 0, 0, 1, 1, 0}, 3), 3, 2, 1, 3)
	for name, c := range map[string]struct {
		Settings
		want float64
	}{
		"clipped":     {Settings{}, 0.96},
		"unclipped":   {Settings{Unclipped: true}, 4.8 / math.Sqrt(25.04)},
		"significant": {Settings{Significant: true}, 0.8},
		"within":      {Settings{Within: true, Stimuli: line("xy", 0, 1, 1, 1, 1, 1)}, 1},
	} {
		r, err := Compare(t.Context(), a, b, c.Settings)
		if err != nil || math.Abs(r.Mean.CrossCorrelation-c.want) > 1e-12 || fmt.Sprint(r.Unmatched, r.Empty) != "[[z] [w]] [[y] []]" {
			t.Errorf("%s: got %+v, %v", name, r, err)
		} else if name == "clipped" && math.Abs(r.Mean.Halves[1].CrossCorrelation-math.Sqrt(0.5)) > 1e-12 {
			t.Errorf("the halves score %v", r.Mean.Halves)
		}
	}
	if _, err := Compare(t.Context(), a, line("x", 1, 2), Settings{}); err == nil || !strings.Contains(err.Error(), "2 × 1") {
		t.Errorf("got %v", err)
	}
}

func TestNeededAgreesWithSciPy(t *testing.T) {
	needs, err := classimage.ReadNeeded(strings.NewReader("stimulus,bubbles,at_bound\na,2,0\nb,1,0\nc,4,0\nd,3,0\ne,7,0\nf,500,1\nq,1,0\n"), deltalab.TableFormat{})
	d := CompareNeeded(line("abcdefg", 1, -2, 3, 4, 5, 6, 7), needs)
	if got := fmt.Sprintf("%.5f %v %v", []float64{d.R, d.P, d.Low, d.High}, d.AtBound, d.Unmatched); err != nil || got != "[0.82416 0.08614 -0.21293 0.98801] [f] [q g]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzReadNeeded(f *testing.F) {
	f.Add("stimulus,bubbles,at_bound\na,2,0\nb,,1\n")
	f.Fuzz(func(t *testing.T, file string) {
		if needs, err := classimage.ReadNeeded(strings.NewReader(file), deltalab.TableFormat{}); err == nil {
			if d := CompareNeeded(line("abc", 1, 2, 4), needs); math.Abs(d.R) > 1 {
				t.Errorf("r is %v", d.R)
			}
		}
	})
}

func ExampleCompare() {
	a := &mapset.Set{Width: 3, Height: 1, Labels: []string{"bar"}, Pix: []float64{1, 0, 0}}
	b := &mapset.Set{Width: 3, Height: 1, Labels: []string{"bar"}, Pix: []float64{0, 0, 5}}
	result, _ := Compare(context.Background(), a, b, Settings{})
	fmt.Printf("%.3f %.3f\n", result.Mean.CrossCorrelation, result.Mean.Frobenius)
	// Output: 1.000 1.414
}
