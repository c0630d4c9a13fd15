// Package plot lays numbers out for an SVG whose view box is "0 0 100 100". The page stretches
// that to any shape, and sets all labels as HTML.
package plot

import (
	"fmt"
	"math"
	"strings"
)

// Point has shares of the plot's width and height, from its bottom left corner.
type Point struct{ X, Y float64 }

// Curve is a line through points, and the area beneath it. Both are SVG path data.
type Curve struct{ Line, Area string }

// CurveThrough needs at least one point.
func CurveThrough(points []Point) Curve {
	steps := make([]string, len(points))
	for i, p := range points {
		steps[i] = fmt.Sprint(percent(p.X), " ", percent(1-p.Y))
	}
	line := "M" + strings.Join(steps, "L")
	return Curve{Line: line, Area: fmt.Sprint(line, "V100H", percent(points[0].X), "Z")}
}

// Box is an SVG rect.
type Box struct {
	X, Y, Width, Height float64
	// Title is shown under the pointer, and Colour numbers one of the style sheet's colours.
	Title  string
	Colour int
}

// Span returns a box of full height between two shares of the width.
func Span(from, to float64) Box {
	return Box{X: percent(from), Width: percent(to - from), Height: 100}
}

// Bars returns a box for each value, and the round number that the top of the plot stands for.
func Bars(values []float64) (bars []Box, top float64) {
	for _, value := range values {
		top = max(top, value)
	}
	top = roundUp(top)
	const filled = 0.8
	slot := 1 / float64(len(values))
	for i, value := range values {
		bar := Span(float64(i)*slot, (float64(i)+filled)*slot)
		bar.Height = percent(value / top)
		bar.Y = percent(1 - value/top)
		bars = append(bars, bar)
	}
	return bars, top
}

// roundUp returns the least of 1, 2, 5, 10, 20 and so on that is no less than a value.
func roundUp(value float64) float64 {
	for power := 1.0; ; power *= 10 {
		for _, digit := range []float64{1, 2, 5} {
			if digit*power >= value {
				return digit * power
			}
		}
	}
}

func percent(share float64) float64 { return math.Round(share*10000) / 100 }
