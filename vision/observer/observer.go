// Package observer runs Bubbles and reverse-correlation experiments on simulated observers.
package observer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/deltalab-go/deltalab/internal/kernel"
	"github.com/deltalab-go/deltalab/internal/limit"
	"github.com/deltalab-go/deltalab/internal/parallel"
	"github.com/deltalab-go/deltalab/vision/bubbles"
	"github.com/deltalab-go/deltalab/vision/mapset"
	"github.com/deltalab-go/deltalab/vision/plane"
	"github.com/deltalab-go/deltalab/vision/trial"
)

// Observer is a model that names what it is shown. Implement it to run a model of your own.
type Observer interface {
	// Labels names the observer's units. Several may share a label.
	Labels() []string
	// Evidence sets dst to each unit's decision variable. The experiment adds internal noise and takes
	// the largest as the response. It is called from several threads, and must not keep or change the view.
	Evidence(dst []float64, v View)
}

// View is what an observer gets on a trial.
type View struct {
	// Image is the stimulus with its masks and noise.
	Image plane.Plane
	// Bubbles tell an observer where the masks are.
	Bubbles []trial.Bubble
}

// Linear is the linear amplifier: the evidence for unit i is Tᵢ·image + biasᵢ.
type Linear struct {
	templates *mapset.Set
	bias      []float64
}

// NewLinear returns the observer with the given templates, and the biases in their layer "bias", if there is one.
func NewLinear(templates *mapset.Set) (*Linear, error) {
	if err := templates.Check(); err != nil {
		return nil, err
	}
	l := &Linear{templates, templates.Layers["bias"].Values}
	if l.bias == nil {
		l.bias = make([]float64, templates.Len())
	}
	if len(l.bias) != templates.Len() || !kernel.Finite(l.bias) {
		return nil, fmt.Errorf("there are %d templates and %d biases; expected a finite one for each", templates.Len(), len(l.bias))
	}
	if !slices.ContainsFunc(templates.Pix, func(v float64) bool { return v != 0 }) {
		return nil, errors.New("the templates are all 0")
	}
	return l, nil
}

// Labels returns those of the templates.
func (l *Linear) Labels() []string { return l.templates.Labels }

// Evidence sets dst to each template's net input.
func (l *Linear) Evidence(dst []float64, v View) {
	kernel.MatVec(dst, l.templates.Pix, v.Image.Pix)
	kernel.AddScaled(dst, 1, l.bias)
}

func (l *Linear) size() (width, height int) { return l.templates.Width, l.templates.Height }

// Ideal knows the candidates and the masks, and favours the candidate whose masked image is nearest:
// its evidence is −½‖image − masked candidate‖². In white noise no observer does better.
type Ideal struct {
	candidates *mapset.Set
	design     *bubbles.Design
	split      []bubbles.Stimulus
}

// NewIdeal returns the ideal observer for stimuli that are shown by a design, or whole if it is nil.
func NewIdeal(candidates *mapset.Set, design *bubbles.Design) (*Ideal, error) {
	split, err := splitAll(candidates, design)
	return &Ideal{candidates, design, split}, err
}

// splitAll prepares each stimulus. Without a design it is all base.
func splitAll(stimuli *mapset.Set, d *bubbles.Design) ([]bubbles.Stimulus, error) {
	if err := stimuli.Check(); err != nil {
		return nil, err
	}
	split := make([]bubbles.Stimulus, stimuli.Len())
	if d == nil {
		for i := range split {
			split[i].Base = stimuli.Map(i)
		}
		return split, nil
	}
	if err := d.Check(); err != nil {
		return nil, err
	}
	if d.Width != stimuli.Width || d.Height != stimuli.Height {
		return nil, fmt.Errorf("the stimuli are %d × %d pixels and the design %d × %d", stimuli.Width, stimuli.Height, d.Width, d.Height)
	}
	if err := limit.Check("splitting the stimuli into bands", stimuli.Len(), stimuli.Height, stimuli.Width+kernel.Width, d.Bands+1, 24); err != nil {
		return nil, err
	}
	return split, parallel.For(context.Background(), len(split), func(_, i int) error {
		split[i] = bubbles.Split(stimuli.Map(i), *d)
		return nil
	})
}

// Labels returns those of the candidates.
func (o *Ideal) Labels() []string { return o.candidates.Labels }

// Evidence sets dst to minus half of each candidate's squared distance.
func (o *Ideal) Evidence(dst []float64, v View) {
	for c, candidate := range o.split {
		miss := candidate.Show(v.Bubbles).Pix
		kernel.AddScaled(miss, -1, v.Image.Pix)
		dst[c] = -kernel.Dot(miss, miss) / 2
	}
}

func (o *Ideal) size() (width, height int) { return o.candidates.Width, o.candidates.Height }

// linear returns the observer that decides in the same way when nothing is masked.
func (o *Ideal) linear() *Linear {
	l := &Linear{o.candidates, make([]float64, o.candidates.Len())}
	for c, candidate := range o.split {
		l.bias[c] = -kernel.Dot(candidate.Base.Pix, candidate.Base.Pix) / 2
	}
	return l
}
