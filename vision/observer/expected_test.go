package observer

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/deltalab-go/deltalab/vision/bubbles"
	"github.com/deltalab-go/deltalab/vision/classimage"
	"github.com/deltalab-go/deltalab/vision/mapset"
	"github.com/deltalab-go/deltalab/vision/plane"
	"github.com/deltalab-go/deltalab/vision/trial"
)

// planted returns an observer whose template is three squares, and two stimuli of opposite contrast that signal gives.
func planted(signal func(x, y int) float64) (Experiment, *Linear) {
	stimuli, templates := mapset.New([]string{"X", "Y"}, 32, 28), mapset.New([]string{"X", "Y"}, 32, 28)
	for i := range 32 * 28 {
		stimuli.Map(0).Pix[i], stimuli.Map(1).Pix[i] = 0.5+signal(i%32, i/32)/2, 0.5-signal(i%32, i/32)/2
	}
	for _, corner := range [][2]int{{7, 6}, {21, 9}, {12, 19}} {
		for i := range 9 {
			templates.Map(0).Row(corner[1] + i/3)[corner[0]+i%3] = 1
		}
	}
	templates.SetLayer("bias", []float64{0, 13.5}, 2) // Half of the template's sum, so that a blank is a tie.
	design := &bubbles.Design{Geometry: trial.Geometry{Width: 32, Height: 28, Sigma: 2, Bands: 1}, Background: 0.5}
	return Experiment{Stimuli: stimuli, Design: design, Trials: 120_000, Bubbles: 10, InternalNoise: 2.5, Seed: 1}, must(NewLinear(templates))
}

func bubblesImage(t *testing.T, e Experiment, o Observer, proportion bool) classimage.Image {
	table, _, err := e.Table(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	s := classimage.DefaultSettings()
	s.Permutations, s.Proportion = 0, proportion
	return must(classimage.Bubbles(t.Context(), table, e.Design.Geometry, s)).Images[0]
}

func correlation(a, b plane.Plane) float64 { return stat.Correlation(a.Pix, b.Pix, nil) }

// uneven is strong on one square of the template, reversed on another, and present where the template is 0.
func uneven(x, y int) float64 {
	switch {
	case x > 18:
		return -0.3
	case y > 15:
		return 0.6
	}
	return 1
}

func TestBubblesGivesTheTwiceBlurredProduct(t *testing.T) {
	e, o := planted(uneven)
	x, got := must(e.Expected(o)), bubblesImage(t, e, o, true).Proportion[0]
	product := x.Template.Clone()
	floats.Mul(product.Pix, x.Difference.Pix)
	twice, once, bare := correlation(got, x.Image), correlation(got, product.Blur(2)), correlation(got, x.Template)
	if t.Log(twice, once, bare); twice < 0.95 || once > twice-0.03 || bare > 0.5 {
		t.Errorf("r is %v with the closed form, %v with one blur and %v with the template", twice, once, bare)
	}
	taps := floats.Sum(plane.Gaussian(2))
	if got, want := x.Image.At(14, 14), product.Blur(2).Blur(2).At(14, 14)/(taps*taps); math.Abs(got/want-1) > 1e-12 {
		t.Errorf("away from the edges the image is %v, and Murray and Gold's %v", got, want)
	}
}

func TestExpectedZWithBandsAndARegion(t *testing.T) {
	e, o := planted(func(x, y int) float64 {
		return uneven(x, y) * math.Exp(-float64((x%13-8)*(x%13-8)+(y%13-7)*(y%13-7))/20)
	})
	e.Design.Bands, e.Design.Sigma, e.Design.Region, e.Bubbles, e.InternalNoise = 3, 1.2, make([]bool, 32*28), 15, 0.8
	for i := range e.Design.Region {
		e.Design.Region[i] = i%32 > 6 && i/32 < 21
	}
	x, im := must(e.Expected(o)), bubblesImage(t, e, o, false)
	if r := correlation(im.Z(), x.Z); r < 0.95 {
		t.Errorf("r is %v", r)
	}
	slices.Reverse(e.Stimuli.Labels)
	if r := correlation(must(e.Expected(o)).Image, x.Image); r > -0.999 {
		t.Errorf("with the labels exchanged, r is %v", r)
	}
}

func TestBothMethodsRecoverAPlantedTemplate(t *testing.T) {
	e, o := planted(func(_, _ int) float64 { return 1 })
	template := o.templates.Map(0)
	e.Trials, e.Design.Sigma, e.Bubbles, e.InternalNoise = 60_000, 0.7, 40, 1.2
	if r := correlation(bubblesImage(t, e, o, false).Z(), template); r < 0.8 {
		t.Errorf("Bubbles: r is %v", r)
	}
	e.Design, e.Trials, e.NoiseSD, e.InternalNoise = nil, 30_000, 4, 0
	table, _, _ := e.Table(t.Context(), o)
	s := classimage.DefaultSettings()
	s.Permutations = 0
	if r := correlation(must(classimage.Noise(t.Context(), table, e.Noise(), 0, s)).Images[0].Raw, template); r < 0.95 {
		t.Errorf("reverse correlation: r is %v", r)
	}
}

func TestNoClosedForm(t *testing.T) {
	e, o := planted(uneven)
	jittered, three := e, letters("EFO")
	jittered.Jitter = 1
	for i, try := range []func() (*Expectation, error){
		func() (*Expectation, error) { return e.Expected(wrapped{o}) },
		func() (*Expectation, error) { return jittered.Expected(o) },
		func() (*Expectation, error) { return three.Expected(must(NewLinear(three.Stimuli))) },
		func() (*Expectation, error) { return letters("EF").Expected(o) },
	} {
		if _, err := try(); !errors.Is(err, ErrNoClosedForm) {
			t.Errorf("case %d: %v", i, err)
		}
	}
}
