package conditioning

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/deltalab-go/deltalab/learn/design"
	"github.com/deltalab-go/deltalab/learn/perceptron"
)

func ExampleSimulate() {
	d, _ := design.Parse("Blocking: 10A+ | 10AB+ | #B; Control: 10C+ | 10AB+ | #B")
	model, _ := Find("perceptron", nil)
	courses, _ := Simulate(context.Background(), d, model, Settings{Runs: 1})
	for _, course := range courses {
		fmt.Printf("%s %.3f\n", course.Group, course.Outcomes[0].Prediction.Mean[20])
	}
	// Output:
	// Blocking 0.578
	// Control 0.582
}

func simulate(t *testing.T, d *design.Design, model string, runs int) []Course {
	t.Helper()
	m, err := Find(model, d.Options)
	if err != nil {
		t.Fatal(err)
	}
	courses, err := Simulate(t.Context(), d, m, Settings{Runs: runs, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return courses
}

func TestEveryTrialMatchesCalmr(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.toml")
	if len(paths) != 17 {
		t.Fatalf("%d designs", len(paths))
	}
	for _, path := range append(paths, "testdata/rescorla-wagner-blocking.rw") {
		source, _ := os.ReadFile(path)
		read := design.ReadTOML
		if filepath.Ext(path) == ".rw" {
			read = design.ReadPALMS
		}
		d, err := read(strings.NewReader(string(source)), "")
		if err != nil {
			t.Fatal(path, err)
		}
		reference, _ := os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + ".csv")
		rows, _ := csv.NewReader(strings.NewReader(string(reference))).ReadAll()
		courses := simulate(t, d, d.Model, 1)
		for _, row := range rows[1:] {
			c := courses[slices.IndexFunc(courses, func(c Course) bool { return c.Group == row[0] })]
			trial, _ := strconv.Atoi(row[2])
			if row[6] == "1" && filepath.Ext(path) == ".rw" {
				continue
			}
			l := c.Outcomes[0]
			got := map[string]float64{"us": l.Occurred.Mean[trial-1], "prediction": l.Prediction.Mean[trial-1]}
			for i, cue := range d.Cues() {
				if got["V_"+cue] = l.Strengths[i].Mean[trial-1]; l.Alphas != nil {
					got["alpha_"+cue] = l.Alphas[i].Mean[trial-1]
				}
			}
			for name, value := range got {
				want, _ := strconv.ParseFloat(row[slices.Index(rows[0], name)], 64)
				if !(math.Abs(value-want) < 1e-12) || c.Compounds[c.Trials[trial-1].Compound] != row[4] {
					t.Fatalf("%s, %s, trial %d: %s is %v, want %v", path, c.Group, trial, name, value, want)
				}
			}
		}
	}
}

// Each effect is a lower last probe in the first group than in its control.
func TestClassicEffects(t *testing.T) {
	for name, models := range map[string]string{
		"blocking":               "rescorla-wagner mackintosh pearce-hall perceptron",
		"overshadowing":          "rescorla-wagner mackintosh pearce-hall perceptron",
		"conditioned-inhibition": "rescorla-wagner pearce-hall perceptron",
		"overexpectation":        "rescorla-wagner pearce-hall perceptron",
		"relative-validity":      "rescorla-wagner pearce-hall",
		"negative-patterning":    "rescorla-wagner mackintosh pearce-hall perceptron",
	} {
		d, err := design.Classic(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range Models() {
			courses := simulate(t, d, m.Name(), max(1, d.Runs))
			last := func(c Course) float64 { return c.Outcomes[0].Prediction.Mean[len(c.Trials)-1] }
			t.Log(name, m.Name(), last(courses[0]), last(courses[1]))
			if strings.Contains(models, m.Name()) && !(last(courses[0]) < last(courses[1])-0.005) {
				t.Errorf("%s under %s: %v against the control's %v", name, m.Name(), last(courses[0]), last(courses[1]))
			}
		}
	}
}

func TestRunsAverageToTheExpectedCourse(t *testing.T) {
	d, _ := design.Parse("20A+@0.3")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := simulate(t, d, "rescorla-wagner", 4000)
	runtime.GOMAXPROCS(5)
	if !reflect.DeepEqual(one, simulate(t, d, "rescorla-wagner", 4000)) {
		t.Error("the result depends on threads")
	}
	// V is a sum of independent outcomes with the weights k(1 − k)ⁱ.
	const k = 0.16
	v := one[0].Outcomes[0].Strengths[0]
	mean, sd := 0.3*(1-math.Pow(1-k, 20)), math.Sqrt(0.21*k/(2-k)*(1-math.Pow(1-k, 40)))
	if math.Abs(v.Mean[20]-mean) > 0.008 || math.Abs(v.SD[20]-sd) > 0.006 {
		t.Errorf("got %v ± %v, want %v ± %v", v.Mean[20], v.SD[20], mean, sd)
	}
}

func TestShuffledRunsAlignTrialsByType(t *testing.T) {
	d, _ := design.Parse("!5A+/5B-")
	c := simulate(t, d, "rescorla-wagner", 50)[0]
	for i, step := range c.Trials {
		if l := c.Outcomes[0]; l.Prediction.SD[i] != 0 || l.Occurred.Mean[i] != float64(1-step.Compound) {
			t.Errorf("trial %d mixes A and B", i+1)
		}
	}
}

func TestOperantChoicesMatchProbabilities(t *testing.T) {
	d, _ := design.Parse("1000A+@0.75/750B+/2250B-")
	d.Groups[0].Phases[0].Operant = true
	c := simulate(t, d, "perceptron", 30)[0]
	share := 0.0
	for _, chosen := range c.Choices[0].Mean[3000:] {
		share += chosen / 1000
	}
	if math.Abs(share-0.75) > 0.02 {
		t.Errorf("A was chosen on %v of the last trials", share)
	}
}

func TestParametersByPhaseCueAndOutcome(t *testing.T) {
	d, _ := design.Parse("A>(food)(water) | A>(food) | A>(food)")
	d.Parameters = design.Parameters{"alpha": 1, "beta": 0.5, "lambda.water": 4, "start.A.food": 0.5}
	d.Groups[0].Phases[1].Parameters = design.Parameters{"beta_off": 0.25, "lambda": 2}
	c := simulate(t, d, "rescorla-wagner", 1)[0]
	if got := fmt.Sprint(c.Outcomes[0].Strengths[0].Mean, c.Outcomes[1].Strengths[0].Mean); got != "[0.5 0.75 1.375 1.1875] [0 2 1.5 0.75]" {
		t.Errorf("got %s", got)
	}
}

func TestSimulateRefuses(t *testing.T) {
	for want, set := range map[string]design.Parameters{
		`cue "Z" never occurs`: {"alpha.Z": 0.1}, `no parameter "alhpa"`: {"alhpa": 0.1}, "same for all cues": {"beta.A": 0.1},
		"from 0 to 1": {"alpha": 2}, "diverged": {"alpha": 1, "beta": 1},
	} {
		d, _ := design.Parse("100ABC+")
		d.Parameters = set
		_, err := Simulate(t.Context(), d, RescorlaWagner{}, Settings{Runs: 1})
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, perceptron.ErrDiverged) != (want == "diverged") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
