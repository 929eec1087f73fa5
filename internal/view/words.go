package view

import (
	"fmt"
	"strings"

	"github.com/deltalab-go/deltalab/internal/figure"
	"github.com/deltalab-go/deltalab/vision/mapset"
	"github.com/deltalab-go/deltalab/vision/stimulus"
)

// Count returns a number with its noun, in the plural unless it is 1.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// and joins items as in "a, b and c".
func and(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Percent formats a share, and never rounds one up to 100%.
func Percent(share float64) string {
	if share > 0.9995 && share < 1 {
		return "over 99.9%"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*share), ".0") + "%"
}

// Coding says how images became numbers, as the end of a sentence.
func Coding(origin stimulus.Origin) string {
	switch {
	case origin.Ink == "":
		return "their values were used as stored."
	case origin.Ink == stimulus.DarkInk && origin.Detected:
		return "they were found to be dark on light, so black was coded as 1 and white as 0."
	case origin.Ink == stimulus.DarkInk:
		return "black was coded as 1 and white as 0."
	case origin.Detected:
		return "they were found to be light on dark, so white was coded as 1 and black as 0."
	}
	return "white was coded as 1 and black as 0."
}

// IsPhoto reports whether stimuli look right only when shown as light, not as ink.
func IsPhoto(stimuli *mapset.Set) bool {
	origin, _ := stimulus.OriginOf(stimuli)
	return origin.Ink == stimulus.LightInk && !origin.Detected
}

// Maps returns a grid of all the maps in a set.
func Maps(set *mapset.Set, shade figure.Shade, legend string) figure.Grid {
	grid := figure.Grid{Legends: []string{legend}}
	for i, label := range set.Labels {
		grid.Panels = append(grid.Panels, figure.Panel{Label: label, Map: set.Map(i), Shade: shade})
	}
	return grid
}
