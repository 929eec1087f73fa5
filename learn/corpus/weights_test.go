package corpus

import (
	"os"
	"testing"
	"testing/fstest"
)

// Weights that open can be read to their end.
func FuzzOpenWeights(f *testing.F) {
	stored := func(name string) []byte { data, _ := os.ReadFile("testdata/v1/" + name); return data }
	f.Add(stored("weights.npy"), stored("cues.txt"), stored("outcomes.txt"), stored("corpus.json"))
	f.Fuzz(func(t *testing.T, weights, cues, outcomes, origin []byte) {
		w, err := OpenWeights(fstest.MapFS{"weights.npy": {Data: weights}, "cues.txt": {Data: cues}, "outcomes.txt": {Data: outcomes}, "corpus.json": {Data: origin}})
		if err != nil {
			return
		}
		defer w.Close()
		row := make([]float64, len(w.Cues))
		for outcome := range w.Outcomes {
			if err := w.Read(row, outcome, 0); err != nil {
				t.Fatal(err)
			}
		}
	})
}
