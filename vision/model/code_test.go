package model

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/deltalab-go/deltalab/vision/code"
	"github.com/deltalab-go/deltalab/vision/mapset"
	"github.com/deltalab-go/deltalab/vision/stimulus"
)

// Each stored centre is the mean code of the stored stimuli, so it pins what the code computes.
func TestStoredCodesStayTheSame(t *testing.T) {
	stored, _ := os.ReadFile("testdata/code-v1-stimuli.npz")
	stimuli, err := mapset.Read(bytes.NewReader(stored))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range append(code.Kinds()[1:], "prototypes") {
		stored, _ := os.ReadFile("testdata/code-v1-" + string(name) + ".npz")
		m, err := Read(bytes.NewReader(stored))
		if err != nil {
			t.Fatal(name, err)
		}
		fresh, _ := NewWithCode(stimuli, m.Code(), m.Network.Activation)
		if !floats.EqualApprox(fresh.centre, m.centre, 1e-5) {
			t.Errorf("%s has changed; raise code.Version", name)
		}
		letters, _ := stimulus.Glyphs(m.Labels, stimulus.Font{}, *m.Origin.Layout)
		if response, outputs := m.Respond(m.Input(letters.Map(1))); response != "R" || outputs[1] < 0.8 {
			t.Errorf("%s responded %s with %v", name, response, outputs)
		}
		var file bytes.Buffer
		if err := m.Write(&file); err != nil {
			t.Fatal(err)
		}
		if again, err := Read(&file); err != nil || !reflect.DeepEqual(again, m) {
			t.Errorf("%s did not survive its file: %v", name, err)
		}
		if _, err := mapset.Read(bytes.NewReader(stored)); !errors.Is(err, mapset.ErrCoded) {
			t.Errorf("%s was taken for pictures: %v", name, err)
		}
	}
}

func TestDamagedCodesAreRefused(t *testing.T) {
	stored, _ := os.ReadFile("testdata/code-v1-gabor.npz")
	for about, want := range map[storedCode]string{
		{2, code.Gabor, 24, 24, 1}: "version 2",
		{1, "retina", 24, 24, 1}:   "retina",
		{1, code.Gabor, 64, 24, 1}: "damaged",
		{1, code.Gabor, 24, 24, 0}: "damaged",
		{1, code.Gabor, -1, 24, 1}: "-1",
	} {
		set, _ := mapset.Selection{Coded: true}.Read(bytes.NewReader(stored))
		var file bytes.Buffer
		if err := errors.Join(set.SetMeta("code", about), set.Write(&file)); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(&file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %s", about, err, want)
		}
	}
}
