package bench

import (
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func BenchmarkObserve(b *testing.B) {
	l := newLab(b)
	l.ours("train", "--out", "letters")
	for observer, flags := range map[string][]string{"linear": {"--model", "letters/model.npz"}, "ideal": {"--noise-sd", "2"}} {
		args := append([]string{"observe", "bubbles", "--stimuli", "letters/stimuli.npz", "--observer", observer, "--bubbles", "40", "--trials", "26000"}, flags...)
		l.compare(observer, func() (float64, float64) {
			return l.ours(args...), l.baseline("bubbles.py", "letters/model.npz", "letters/stimuli.npz", observer, "26000")
		})
		l.compare(observer+" on two threads against one", func() (float64, float64) { return l.elapsed("2", args...), l.elapsed("1", args...) })
	}
}

// elapsed returns the median time on the clock of three runs of the whole command.
func (l lab) elapsed(threads string, args ...string) float64 {
	times := make([]float64, 3)
	for i := range times {
		start := time.Now()
		l.run(filepath.Join(l.dir, "deltalab"), append(args, "--threads", threads)...)
		times[i] = time.Since(start).Seconds()
	}
	slices.Sort(times)
	return times[1]
}
