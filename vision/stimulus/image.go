package stimulus

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	_ "image/gif" // These imports register the formats.
	_ "image/jpeg"
	_ "image/png"
	"io"
	"math"
	"slices"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	"gonum.org/v1/gonum/floats"

	"github.com/deltalab-go/deltalab/internal/limit"
	"github.com/deltalab-go/deltalab/vision/plane"
)

// Ink says which shade of an image is coded as 1.
type Ink string

// The codings.
const (
	// AutoInk takes a plain background as paper. Images without one, such as
	// photographs, are coded as with LightInk.
	AutoInk  Ink = "auto"
	DarkInk  Ink = "dark"  // black is 1 and white 0
	LightInk Ink = "light" // white is 1 and black 0
)

// picture is a decoded image file.
type picture struct {
	// light is the luma times the opacity, and dark its complement times the
	// opacity, so that what is transparent is paper under either coding.
	light, dark plane.Plane
}

func decode(r io.Reader) (picture, error) {
	var start bytes.Buffer
	config, _, err := image.DecodeConfig(io.TeeReader(r, &start))
	if err != nil {
		return picture{}, fmt.Errorf("this is not a PNG, JPEG, TIFF, BMP or GIF image that can be read: %w", err)
	}
	if err := limit.Image(config.Width, config.Height); err != nil {
		return picture{}, err
	}
	if err := limit.Check("the image", config.Width, config.Height, 24); err != nil {
		return picture{}, err
	}
	decoded, _, err := image.Decode(io.MultiReader(&start, r))
	if err != nil {
		return picture{}, fmt.Errorf("the image is damaged: %w", err)
	}
	p := picture{plane.New(config.Width, config.Height), plane.New(config.Width, config.Height)}
	for i := range p.light.Pix {
		c := color.RGBA64Model.Convert(decoded.At(i%config.Width, i/config.Width)).(color.RGBA64)
		luma := 299*int(c.R) + 587*int(c.G) + 114*int(c.B) // ITU-R BT.601, already times the opacity
		p.light.Pix[i] = float64(luma) / (1000 * 0xffff)
		p.dark.Pix[i] = float64(1000*int(c.A)-luma) / (1000 * 0xffff)
	}
	return p, nil
}

// ReadImage reads one image file as its luma, from 0 for black or transparent to 1 for white.
func ReadImage(r io.Reader) (plane.Plane, error) {
	p, err := decode(r)
	return p.light, err
}

func (p picture) coded(ink Ink) plane.Plane {
	if ink == DarkInk {
		return p.dark
	}
	return p.light
}

// ink returns the coding under which the picture's plain background is paper,
// or AutoInk if it has no plain background or nothing on it.
func (p picture) ink() Ink {
	light, plainLight := background(p.light)
	dark, plainDark := background(p.dark)
	// How far the picture lies above its background under each coding.
	n := float64(len(p.light.Pix))
	lighter, darker := floats.Sum(p.light.Pix)/n-light, floats.Sum(p.dark.Pix)/n-dark
	switch {
	case !plainLight || !plainDark || math.Abs(lighter-darker) < 1e-9:
		return AutoInk
	case light > 0.25 && dark > 0.25 && slices.Max(p.light.Pix) > light+0.1 && slices.Max(p.dark.Pix) > dark+0.1:
		return AutoInk // A photograph on grey has no ink.
	case darker > lighter:
		return DarkInk
	}
	return LightInk
}

// background returns the median of an image's border, and whether three
// quarters of the border lie within 0.1 of it.
func background(p plane.Plane) (level float64, plain bool) {
	border := slices.Concat(p.Row(0), p.Row(p.Height-1))
	for y := range p.Height {
		border = append(border, p.At(0, y), p.At(p.Width-1, y))
	}
	slices.Sort(border)
	level = border[len(border)/2]
	near := 0
	for _, v := range border {
		if math.Abs(v-level) <= 0.1 {
			near++
		}
	}
	return level, 4*near >= 3*len(border)
}

// place scales p to fit inside dst without changing its shape, centres it, and
// fills the rest with its background.
func place(dst, p plane.Plane) {
	if p.Width == dst.Width && p.Height == dst.Height {
		copy(dst.Pix, p.Pix)
		return
	}
	level, _ := background(p)
	for i := range dst.Pix {
		dst.Pix[i] = level
	}
	scale := min(float64(dst.Width)/float64(p.Width), float64(dst.Height)/float64(p.Height))
	p = p.Resize(max(1, int(math.Round(scale*float64(p.Width)))), max(1, int(math.Round(scale*float64(p.Height)))))
	for y := range p.Height {
		copy(dst.Row(y + (dst.Height-p.Height)/2)[(dst.Width-p.Width)/2:], p.Row(y))
	}
}
