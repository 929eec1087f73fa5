package bench

import (
	"testing"

	"github.com/deltalab-go/deltalab/internal/testenv"
)

func BenchmarkAnalyze(b *testing.B) {
	l, faces := newLab(b), testenv.Shared(b, "human-data/face-sex-bubbles.csv.gz")
	l.compare("1000 permutations", func() (float64, float64) {
		return l.ours("analyze", faces, "--size", "128", "--sigma", "3", "--permutations", "1000"), l.baseline("analyze.py", faces, "128", "3", "1000")
	})
}
