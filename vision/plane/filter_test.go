package plane

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestBlurOfAPointIsTheGaussian(t *testing.T) {
	p := New(9, 4)
	p.Row(1)[7] = 2
	for i, got := range p.Blur(1.5).Pix {
		dx, dy := float64(i%9-7), float64(i/9-1)
		want := 2 * math.Exp(-(dx*dx+dy*dy)/4.5)
		if dx < -5 {
			want = 0
		}
		if math.Abs(got-want) > 1e-15 {
			t.Errorf("pixel %d is %v, want %v", i, got, want)
		}
	}
}

func TestPyramidRebuildsAnyImage(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 60 {
		p := New(1+r.IntN(70), 1+r.IntN(70))
		for i := range p.Pix {
			p.Pix[i] = r.NormFloat64()
		}
		levels, sum := p.Pyramid(1 + r.IntN(6))
		for _, level := range levels {
			floats.Add(sum.Pix, level.Pix)
		}
		if !floats.EqualApprox(sum.Pix, p.Pix, 1e-12) {
			t.Fatalf("%d × %d in %d bands is not rebuilt", p.Width, p.Height, len(levels))
		}
	}
}

func TestPyramidBandsAreOctaves(t *testing.T) {
	for band, period := range []float64{3, 8, 16, 32, 64} {
		p := New(256, 3)
		for i := range p.Pix {
			p.Pix[i] = 5 + math.Sin(2*math.Pi*float64(i%256)/period)
		}
		levels, _ := p.Pyramid(5)
		var energy []float64
		for _, level := range levels {
			energy = append(energy, floats.Norm(level.Pix, 2))
		}
		if floats.MaxIdx(energy) != band {
			t.Errorf("a period of %v pixels has the energies %.2f", period, energy)
		}
	}
}
