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

// The stored run had finished its first outcome and not its second.
func TestResumesFromVersion1(t *testing.T) {
	dir, job := t.TempDir(), plan("cues\toutcomes\na_b\tx\nb\ty\n", Refuse, Settings{Alpha: 0.5, BetaOn: 0.5, BetaOff: 0.25, Lambda: 1, Epochs: 1})
	check(0, os.CopyFS(dir, os.DirFS("testdata/resume-v1")))
	path, found, err := job.Resume(t.Context(), dir)
	if err != nil || found != 1 || string(check(os.ReadFile(path))) != string(job.bytes()) {
		t.Error(found, err)
	}
}
