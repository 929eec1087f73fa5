// This program uses deltalab as a lab would: through its public packages, with a file between each two steps.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/deltalab-go/deltalab"
	"github.com/deltalab-go/deltalab/learn/conditioning"
	"github.com/deltalab-go/deltalab/learn/corpus"
	"github.com/deltalab-go/deltalab/learn/design"
	"github.com/deltalab-go/deltalab/learn/fit"
	"github.com/deltalab-go/deltalab/learn/perceptron"
	"github.com/deltalab-go/deltalab/vision/bubbles"
	"github.com/deltalab-go/deltalab/vision/classimage"
	"github.com/deltalab-go/deltalab/vision/mapset"
	"github.com/deltalab-go/deltalab/vision/model"
	"github.com/deltalab-go/deltalab/vision/observer"
	"github.com/deltalab-go/deltalab/vision/plane"
	"github.com/deltalab-go/deltalab/vision/similarity"
	"github.com/deltalab-go/deltalab/vision/stimulus"
	"github.com/deltalab-go/deltalab/vision/trial"
)

var ctx = context.Background()

func main() {
	train()
	m, letters := load("model.npz", model.Read), load("stimuli.npz", mapset.Read)
	linear := must(observer.NewLinear(m.Templates()))
	got, want := make([]float64, 2), make([]float64, 2)
	linear.Evidence(got, observer.View{Image: letters.Map(0)})
	m.Network.Net(want, letters.Map(0).Pix)
	fmt.Println("the templates respond as the model does:", m.Network.Bias[0] != 0 && math.Abs(got[0]-want[0]) < 1e-12)

	runBubbles(m, letters, linear)
	runNoise(letters, linear)
	condition()
	learnCorpus()
}

func train() {
	letters := must(stimulus.Glyphs([]string{"O", "Q"}, stimulus.Font{}, stimulus.Canvas(32, 32)))
	m := must(model.New(letters, perceptron.Linear))
	patterns, settings := must(m.Patterns(letters)), perceptron.LetterSettings()
	settings.Rate = patterns.StableRate() / 4
	must(m.Network.Train(ctx, patterns, settings))
	score := must(m.Score(ctx, letters))
	fmt.Println("trained:", score.Correct, "of", score.Examples, "correct")
	save("model.npz", m.Write)
	save("stimuli.npz", letters.Write)
}

// observe runs an experiment into trials.csv and trials.json.
func observe(e observer.Experiment, o observer.Observer) (result *observer.Result) {
	save("trials.json", e.Describe("perceptron").Write)
	save("trials.csv", func(w io.Writer) (err error) {
		result, err = e.Write(ctx, o, w)
		return err
	})
	return result
}

func readTrials() (*trial.Description, *trial.Table, trial.Stack) {
	stored, file := load("trials.json", trial.ReadDescription), must(os.Open("trials.csv"))
	defer file.Close()
	trials, noise, err := stored.ReadTable(file, deltalab.TableFormat{}, trial.ReadOptions{})
	check(err)
	return stored, trials, noise
}

func runBubbles(m *model.Model, letters *mapset.Set, o observer.Observer) {
	shown := &bubbles.Design{Geometry: trial.Geometry{Width: 32, Height: 32, Sigma: 1.5, Bands: 1}, Background: 0.1}
	e := observer.Experiment{Stimuli: letters, Design: shown, Trials: 6000, Bubbles: 30, InternalNoise: 0.2, Seed: 1}
	example := observe(e, o).Examples[0]

	stored, trials, _ := readTrials()
	letter, _ := letters.Find(trials.Labels["stimulus"][example.Number])
	again := bubbles.Split(letter, must(bubbles.DesignOf(stored))).Show(trials.Bubbles[example.Number])
	fmt.Println("a stored trial is shown again:", slices.Equal(again.Pix, e.Image(example).Pix))

	settings := classimage.DefaultSettings().For(stored, trials)
	settings.By, settings.Permutations = []string{"stimulus"}, 99
	result := must(classimage.Bubbles(ctx, trials, stored.Geometry, settings))
	q := result.Images[1].Maps[0]
	peak := q.Clusters[0]
	fmt.Println("Bubbles peaks on the tail of the Q:", peak.Y > 21 && q.Test(classimage.OneMap).PixelP(peak.Peak) <= 0.05)

	save("images.npz", result.MapSet().Write)
	alike := must(similarity.Compare(ctx, m.Templates(), load("images.npz", mapset.Read), similarity.Settings{}))
	fmt.Println("the saved image is like the weights:", alike.Pairs[1].CrossCorrelation > 0.6)
}

func runNoise(letters *mapset.Set, o observer.Observer) {
	e := observer.Experiment{Stimuli: letters, Trials: 3000, NoiseSD: 2, Seed: 2}
	observe(e, o)
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile("trials.csv")))), "\n")
	slices.Reverse(lines[1:])
	check(os.WriteFile("trials.csv", []byte(strings.Join(lines[:2500], "\n")), 0o666))

	stored, trials, noise := readTrials()
	first, last := plane.New(32, 32), plane.New(32, 32)
	noise.Read(trials.Rows[0], first.Pix)
	e.Noise().Read(e.Trials-1, last.Pix)
	settings := classimage.DefaultSettings().For(stored, trials)
	settings.Permutations, settings.Tails = 0, 2
	peak := must(classimage.Noise(ctx, trials, noise, 1, settings)).Images[0].Maps[0].Clusters[0]
	fmt.Println("noise follows rows that were reversed and dropped:", slices.Equal(first.Pix, last.Pix) && peak.Y > 21 && peak.Peak < -8)
}

func condition() {
	d := must(design.Parse("10A+"))
	d.Model, d.Parameters = "rescorla-wagner", design.Parameters{"alpha": 0.25, "beta": 1}
	save("design.toml", d.WriteTOML)
	d = load("design.toml", func(r io.Reader) (*design.Design, error) { return design.ReadTOML(r, "") })
	theory := must(conditioning.Find(d.Model, d.Options))
	learned := must(conditioning.Simulate(ctx, d, theory, conditioning.Settings{Runs: 1}))[0].Outcomes[0]
	fmt.Printf("strength of A: %.4f\n", learned.Strengths[0].Mean[10])

	var trials []fit.Trial
	for _, prediction := range learned.Prediction.Mean {
		trials = append(trials, fit.Trial{Cues: []string{"A"}, Outcome: 1, Response: prediction})
	}
	fmt.Printf("fitted alpha: %.4f\n", must(fit.Run(ctx, theory, trials, fit.Settings{})).Fits[0].Estimates[0].Value)
}

func learnCorpus() {
	events := must(corpus.ReadEvents(ctx, strings.NewReader("light\tfood\ntone\tshock\n"), corpus.ReadOptions{}))
	defer events.Close()
	job, file := must(corpus.NewJob(events, corpus.DefaultSettings())), must(os.Create("weights.npy"))
	check(job.Write(ctx, file))
	check(file.Close())
	save("cues.txt", func(w io.Writer) error { return corpus.WriteLabels(w, events.Cues) })
	save("outcomes.txt", func(w io.Writer) error { return corpus.WriteLabels(w, job.Outcomes) })

	weights := must(corpus.OpenWeights(os.DirFS(".")))
	defer weights.Close()
	best := must(weights.StrongestCues("food", 1)).For[0]
	fmt.Printf("strongest cue for food: %s %.4f\n", best.Label, best.Value)
}

func save(name string, write func(io.Writer) error) {
	file := must(os.Create(name))
	check(write(file))
	check(file.Close())
}

func load[T any](name string, read func(io.Reader) (T, error)) T {
	file := must(os.Open(name))
	defer file.Close()
	return must(read(file))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
