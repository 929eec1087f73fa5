package deltalab_test

import (
	"io"
	"strings"
	"testing"

	"github.com/deltalab-go/deltalab"
	"github.com/deltalab-go/deltalab/learn/conditioning"
	"github.com/deltalab-go/deltalab/learn/design"
	"github.com/deltalab-go/deltalab/learn/fit"
	"github.com/deltalab-go/deltalab/learn/perceptron"
	"github.com/deltalab-go/deltalab/vision/bubbles"
	"github.com/deltalab-go/deltalab/vision/classimage"
	"github.com/deltalab-go/deltalab/vision/code"
	"github.com/deltalab-go/deltalab/vision/mapset"
	"github.com/deltalab-go/deltalab/vision/model"
	"github.com/deltalab-go/deltalab/vision/observer"
	"github.com/deltalab-go/deltalab/vision/similarity"
	"github.com/deltalab-go/deltalab/vision/stimulus"
	"github.com/deltalab-go/deltalab/vision/trial"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func failure[T any](_ T, err error) error          { return err }
func failure2[T, U any](_ T, _ U, err error) error { return err }

// ownCode is a user's code that has the name of one of ours.
type ownCode struct{ code.Code }

// TestPartsThatDoNotFitAreRefused joins packages in ways that could give a wrong number or a panic.
func TestPartsThatDoNotFitAreRefused(t *testing.T) {
	ctx, format := t.Context(), deltalab.TableFormat{}
	letters := must(stimulus.Glyphs([]string{"O", "Q"}, stimulus.Font{}, stimulus.Canvas(32, 32)))
	geometry := trial.Geometry{Width: 32, Height: 32, Sigma: 2, Bands: 1}
	ideal := must(observer.NewIdeal(letters, &bubbles.Design{Geometry: geometry}))
	grey := observer.Experiment{Stimuli: letters, Design: &bubbles.Design{Geometry: geometry, Background: 0.5}, Trials: 10, Bubbles: 5}
	valueUnits := must(model.New(letters, perceptron.Gaussian))
	valueUnits.Network.Randomize(0.1, 1)
	coded := must(model.NewWithCode(letters, ownCode{must(code.New(code.PHOG, 32, 32))}, perceptron.Linear))
	rows := func(csv string) *model.Table {
		return must(model.ReadTable(strings.NewReader(csv), format, model.ReadOptions{}))
	}
	ofTable := must(model.NewForTable(rows("x,y,label\n1,0,a\n0,1,b"), perceptron.Linear))
	noisy := observer.Experiment{Stimuli: letters, NoiseSD: 1}.Describe("ideal")
	noise := func(csv string) error {
		return failure2(noisy.ReadTable(strings.NewReader("trial,response\n"+csv), format, trial.ReadOptions{}))
	}
	noRule := conditioning.Perceptron{Activation: perceptron.Logistic}
	two := [][]trial.Bubble{{{X: 1}}, {{X: 2}}}
	short := &trial.Table{Labels: map[string][]string{"stimulus": {"O"}}, Outcome: []float64{0, 1}, Bubbles: two}

	for _, c := range []struct {
		err  error
		want string
	}{
		{failure(observer.NewLinear(valueUnits.Templates())), "value units"},
		{failure(observer.NewShift(valueUnits.Templates(), 1)), "value units"},
		{failure(grey.Run(ctx, ideal, nil)), "another design"},
		{failure(observer.Experiment{}.Write(ctx, ideal, io.Discard)), "no maps"},
		{failure(similarity.Compare(ctx, letters, nil, similarity.Settings{})), "no maps"},
		{coded.Write(io.Discard), "could not be read back"},
		{failure(coded.Patterns(&mapset.Set{Width: 32, Height: 32, Labels: []string{"O"}})), "0 values"},
		{failure(ofTable.TablePatterns(rows("y,x,label\n1,0,b"))), "in its order"},
		{failure(model.NewForTable(&model.Table{Classes: []string{"a"}}, perceptron.Linear)), "needs a table"},
		{noise("1,O\n2,Q\n1,Q"), "comes twice"},
		{noise("0,O\n1,Q"), `the trial "0"`},
		{failure(conditioning.Simulate(ctx, must(design.Parse("2A+")), noRule, conditioning.Settings{Runs: 1})), "rule"},
		{failure(fit.Run(ctx, noRule, []fit.Trial{{Cues: []string{"A"}}}, fit.Settings{})), "rule"},
		{failure(fit.Run(ctx, conditioning.RescorlaWagner{}, []fit.Trial{{Cues: []string{"A", "A"}}}, fit.Settings{})), "twice"},
		{failure(bubbles.DesignOf(noisy)), "no bubbles"},
		{failure(classimage.Bubbles(ctx, short, geometry, classimage.DefaultSettings())), "1 labels for 2 trials"},
		{failure2(classimage.Needed(short, 0, 0, 0)), "1 labels for 2 trials"},
		{failure2(classimage.Needed(&trial.Table{Labels: map[string][]string{"stimulus": {"O", "Q"}}, Bubbles: two}, 0, 0, 0)), "outcomes"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", c.err, c.want)
		}
	}
}
