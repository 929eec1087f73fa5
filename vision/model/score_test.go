package model_test

import (
	"math"
	"slices"
	"testing"

	"github.com/deltalab-go/deltalab/learn/perceptron"
	"github.com/deltalab-go/deltalab/vision/mapset"
	"github.com/deltalab-go/deltalab/vision/model"
)

// Newcombe (1998), "Two-sided confidence intervals for the single proportion", gives 0.2553 to 0.3662 for 81 of 263.
func TestScore(t *testing.T) {
	m, err := model.New(mapset.New([]string{"left", "right"}, 2, 1), perceptron.Linear)
	if err != nil {
		t.Fatal(err)
	}
	copy(m.Network.Weights, []float64{1, 0, 0, 1})
	examples := mapset.New(slices.Repeat([]string{"right"}, 263), 2, 1)
	for i := range examples.Len() {
		examples.Map(i).Pix[i/182] = 1
	}
	s, err := m.Score(t.Context(), examples)
	if err != nil || s.Correct != 81 || math.Abs(s.Low-0.2553) > 1e-4 || math.Abs(s.High-0.3662) > 1e-4 {
		t.Errorf("%+v, %v", s, err)
	}
	examples.Labels[200] = "up"
	if _, err := m.Score(t.Context(), examples); err == nil {
		t.Error("a label without a unit was scored")
	}
}
