package staircase

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestItFindsTheThresholdFromFarAway(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, start := range []float64{1, 40, 1000} {
		s, correct, logs := Staircase{Target: 0.75, Level: start, Least: 1, Most: 1000}, 0.0, 0.0
		for i := range 2100 {
			right := 0
			if r.Float64() < 1-0.5/(1+math.Pow(s.Level/30, 2)) { // 0.75 at 30
				right = 1
			}
			if s.Update(right, 1); i >= 100 {
				correct, logs = correct+float64(right)/2000, logs+math.Log(s.Level)/2000
			}
		}
		if math.Abs(correct-0.75) > 0.01 || math.Abs(math.Exp(logs)-30) > 4 {
			t.Errorf("from %v: accuracy %v at %v", start, correct, math.Exp(logs))
		}
	}
}

func ExampleStaircase() {
	s := Staircase{Target: Target(26), Level: 40, Least: 1, Most: 50}
	s.Update(1, 1)
	fmt.Println(s.Target, s.Count())
	for range 9 {
		s.Update(0, 1)
	}
	fmt.Println(s.Count())
	// Output:
	// 0.52 30
	// 50
}
