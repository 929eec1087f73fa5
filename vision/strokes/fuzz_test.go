package strokes_test

import (
	"testing"

	"github.com/deltalab-go/deltalab/vision/mapset"
	"github.com/deltalab-go/deltalab/vision/strokes"
)

// Every pixel of a mask belongs to exactly one part.
func FuzzFromMasks(f *testing.F) {
	f.Add("A_termination", uint8(2), []byte{255, 0, 255, 0, 0, 0, 200, 200, 0})
	f.Fuzz(func(t *testing.T, label string, side uint8, levels []byte) {
		width, want := int(side)+1, 0
		masks := &mapset.Set{Width: width, Height: len(levels) / width, Labels: []string{label}}
		for _, level := range levels[:width*masks.Height] {
			masks.Pix, want = append(masks.Pix, float64(level)/255), want+int(level/128)
		}
		all, err := strokes.FromMasks(masks)
		for _, parts := range all {
			for _, part := range parts {
				want -= len(part.Pixels)
			}
		}
		if err == nil && want != 0 {
			t.Fatalf("%d pixels are in no part", want)
		}
	})
}
