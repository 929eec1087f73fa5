package perceptron_test

import (
	"context"
	"fmt"

	"github.com/deltalab-go/deltalab/learn/perceptron"
)

// A step unit learns logical AND.
func Example() {
	and := perceptron.Patterns{
		Inputs:  [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}},
		Targets: [][]float64{{0}, {0}, {0}, {1}},
	}
	network := perceptron.New(2, 1, perceptron.Step)
	result, err := network.Train(context.Background(), and, perceptron.Settings{Rule: perceptron.Delta, Rate: 1, Epochs: 100, Goal: 0.01})
	fmt.Println(result.Stop, err, network.Weights, network.Bias)
	// Output: goal reached <nil> [2 1] [-2]
}
