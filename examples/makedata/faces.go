package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/deltalab-go/deltalab/vision/bubbles"
	"github.com/deltalab-go/deltalab/vision/mapset"
	"github.com/deltalab-go/deltalab/vision/observer"
	"github.com/deltalab-go/deltalab/vision/trial"
)

const side = 128

// oval is 1 inside an ellipse about the origin and 0 outside it, with an edge of about a pixel.
func oval(x, y, halfWidth, halfHeight float64) float64 {
	return min(1, max(0, 0.5+(1-math.Hypot(x/halfWidth, y/halfHeight))*min(halfWidth, halfHeight)))
}

func head(x, y float64) float64 { return oval(x-64, y-64, 46, 58) }

// eyes and mouth are the dark parts of a face whose mood is 1 for happy or −1 for sad.
func eyes(x, y, mood float64) float64 { return oval(math.Abs(x-64)-19, y-50+2*mood, 8, 4) }

func mouth(x, y, mood float64) float64 {
	return oval(x-64, y-94+mood*((x-64)*(x-64)/50-2), 17, 3)
}

func face(x, y, mood float64) float64 {
	return 1 - 0.25*head(x, y) - 0.6*(eyes(x, y, mood)+mouth(x, y, mood)) - 0.2*oval(x-64, y-72, 4, 8)
}

func moods(draw func(x, y, mood float64) float64) *mapset.Set {
	set := mapset.New([]string{"happy", "sad"}, side, side)
	for i := range side * side {
		x, y := float64(i%side), float64(i/side)
		set.Map(0).Pix[i], set.Map(1).Pix[i] = draw(x, y, 1), draw(x, y, -1)
	}
	return set
}

func picture(shade func(x, y float64) float64) []byte {
	grey := image.NewGray(image.Rect(0, 0, side, side))
	for i := range grey.Pix {
		grey.Pix[i] = uint8(255 * shade(float64(i%side), float64(i/side)))
	}
	var file bytes.Buffer
	png.Encode(&file, grey) // It cannot fail on a buffer.
	return file.Bytes()
}

// faceTrials runs Bubbles on 24 linear observers, of whom half use only the eyes and half only the mouth.
// It returns the table as a German Excel saves it: with semicolons and decimal commas, in Windows-1252.
func faceTrials() ([]byte, error) {
	e := observer.Experiment{
		Stimuli: moods(face), Trials: 300, Bubbles: 30, NoiseSD: 0.3,
		Design: &bubbles.Design{Geometry: trial.Geometry{Width: side, Height: side, Sigma: 3, Bands: 1}},
	}
	random, table := rand.New(rand.NewPCG(1, 2)), []byte("Versuchsperson;Gruppe;Stimulus;Richtig;RT;Bubbles\r\n")
	for subject := range 24 {
		group, part := "jünger", eyes
		if subject%2 == 1 {
			group, part = "älter", mouth
		}
		o, err := observer.NewLinear(moods(func(x, y, mood float64) float64 { return part(x, y, -mood) - part(x, y, mood) }))
		if err != nil {
			return nil, err
		}
		e.Seed = uint64(subject)
		if _, err := e.Run(context.Background(), o, func(t observer.Trial) error {
			var centres []string
			for _, b := range t.Bubbles {
				centres = append(centres, fmt.Sprint(b.X, b.Y))
			}
			correct := map[bool]int{true: 1}[t.Correct]
			table = fmt.Appendf(table, "simuliert%d;%s;%s;%d;0,%d;\"%s\"\r\n", subject+1, group, e.Stimuli.Labels[t.Stimulus], correct, 500+random.IntN(400), strings.Join(centres, ";"))
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return charmap.Windows1252.NewEncoder().Bytes(table)
}
