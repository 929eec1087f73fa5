package observer

import (
	"errors"
	"math"

	"github.com/deltalab-go/deltalab/learn/perceptron"
	"github.com/deltalab-go/deltalab/vision/model"
)

// Perceptron is a trained model as an observer. It sees each image through the model's input code,
// if there is one. For a model of pixels, Linear is much faster.
type Perceptron struct{ model *model.Model }

// NewPerceptron returns the observer that responds as a model of images does.
func NewPerceptron(m *model.Model) (*Perceptron, error) {
	if m.Columns != nil {
		return nil, errors.New("this model learned a table, so it cannot take images")
	}
	return &Perceptron{m}, nil
}

// Labels returns those of the model.
func (p *Perceptron) Labels() []string { return p.model.Labels }

// Evidence sets dst to each unit's net input or, for value units, to minus its distance from 0.
func (p *Perceptron) Evidence(dst []float64, v View) {
	p.model.Network.Net(dst, p.model.Input(v.Image))
	if p.model.Network.Activation == perceptron.Gaussian {
		for u, net := range dst {
			dst[u] = -math.Abs(net)
		}
	}
}

func (p *Perceptron) size() (width, height int) { return p.model.Width, p.model.Height }
