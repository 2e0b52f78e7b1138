package cli

import (
	"fmt"
	"math"
	"time"
)

// chart is a row of stacked bars. Its sizes are percentages, so CSS can draw it.
type chart struct {
	Top   int // the count at full height
	Bars  []bar
	Ticks []mark // below the axis
	Lines []mark // across the chart
}

type bar struct {
	Title  string
	Blocks []block
}

type block struct {
	Class  string
	Height float64
}

type mark struct {
	Label string
	Left  float64
}

const maxTicks = 8

func newChart(tallies []Tally, titles []string) chart {
	c := chart{Top: 1}
	for _, t := range tallies {
		c.Top = max(c.Top, t.Calls())
	}
	for i, t := range tallies {
		b := bar{Title: titles[i] + ":"}
		for _, part := range []struct {
			class string
			count int
		}{{"routine", t.Routine}, {"authorized", t.Authorized}, {"ask", t.Asked}, {"deny", t.Denied}} {
			if part.count > 0 {
				b.Title += fmt.Sprintf(" %d %s", part.count, part.class)
				b.Blocks = append(b.Blocks, block{part.class, percent(part.count, c.Top)})
			}
		}
		c.Bars = append(c.Bars, b)
	}
	return c
}

func percent[N int | float64](part, whole N) float64 {
	return math.Round(10_000*float64(part)/float64(whole)) / 100
}

// RoutineOverTime charts the calls that needed nothing. They would dwarf the others.
func (r *report) RoutineOverTime() chart {
	return r.overTime(func(t *Tally) Tally { return Tally{Routine: t.Routine} })
}

// RiskyOverTime charts the calls that needed a say-so or met a hard rule.
func (r *report) RiskyOverTime() chart {
	return r.overTime(func(t *Tally) Tally { return Tally{Authorized: t.Authorized, Asked: t.Asked, Denied: t.Denied} })
}

// overTime has a bar an hour for up to two days, and otherwise a bar a day.
func (r *report) overTime(pick func(*Tally) Tally) chart {
	var first, last time.Time
	for hour := range r.hours {
		if first.IsZero() || hour.Before(first) {
			first = hour
		}
		if hour.After(last) {
			last = hour
		}
	}
	step, layout := time.Hour, "Mon 15:04"
	if last.Sub(first) > 48*time.Hour {
		step, layout = 24*time.Hour, "2 Jan"
	}
	count := max(int(last.Sub(first.Truncate(step))/step)+1, maxTicks)
	first = last.Truncate(step).Add(-time.Duration(count-1) * step)

	tallies, titles := make([]Tally, count), make([]string, count)
	for hour, all := range r.hours {
		sum, t := &tallies[hour.Sub(first)/step], pick(all)
		*sum = Tally{sum.Routine + t.Routine, sum.Authorized + t.Authorized, sum.Asked + t.Asked, sum.Denied + t.Denied}
	}
	var ticks []mark
	for i := range titles {
		titles[i] = first.Add(time.Duration(i) * step).Format(layout)
		if i%((count+maxTicks-1)/maxTicks) == 0 {
			ticks = append(ticks, mark{titles[i], percent(float64(i)+0.5, float64(count))})
		}
	}
	c := newChart(tallies, titles)
	c.Ticks = ticks
	return c
}

// Probabilities charts Jev's answers against the thresholds.
func (r *report) Probabilities() chart {
	titles := make([]string, bins)
	for i := range titles {
		titles[i] = fmt.Sprintf("p from %.2f", float64(i)/bins)
	}
	c := newChart(r.probabilities[:], titles)
	for _, p := range []float64{0, 0.25, 0.5, 0.75, 1} {
		c.Ticks = append(c.Ticks, mark{fmt.Sprint(p), percent(p, 1)})
	}
	c.Lines = []mark{
		{fmt.Sprint("ask from ", r.Bands.Ask), percent(r.Bands.Ask, 1)},
		{fmt.Sprint("pass from ", r.Bands.Allow), percent(r.Bands.Allow, 1)},
	}
	return c
}
