package mapset

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/deltalab-go/deltalab/internal/array"
	"github.com/deltalab-go/deltalab/internal/kernel"
	"github.com/deltalab-go/deltalab/internal/limit"
	"github.com/deltalab-go/deltalab/internal/text"
)

// formatVersion is stored in meta under "version".
const formatVersion = 1

// Read reads a map set. Of a file from elsewhere it needs only an array of
// n × height × width numbers, named maps unless it is the only one. Labels
// default to 0, 1, 2 and so on.
func Read(r io.Reader) (*Set, error) {
	arrays, err := array.Read(r)
	if err != nil {
		return nil, err
	}
	if len(arrays) == 1 {
		arrays[0].Name = "maps"
	}
	stack := array.Find(arrays, "maps")
	if stack == nil {
		return nil, fmt.Errorf(`there is no array named "maps"; the arrays are %s`, text.List(array.Names(arrays)))
	}
	s := &Set{}
	if err := s.readMeta(array.Find(arrays, "meta")); err != nil {
		return nil, err
	}
	shape := stack.Shape
	if len(shape) == 2 {
		shape = []int{1, shape[0], shape[1]}
	}
	if len(shape) != 3 || stack.Len() == 0 {
		return nil, fmt.Errorf("maps has the shape %v; expected n × height × width", stack.Shape)
	}
	s.Height, s.Width = shape[1], shape[2]
	if s.Height > 1 { // A single row is a vector, not a picture.
		if err := limit.Image(s.Width, s.Height); err != nil {
			return nil, fmt.Errorf("maps: %w", err)
		}
	}
	if s.Pix, err = stack.Float64s(); err != nil {
		return nil, fmt.Errorf("maps: %w", err)
	}
	if s.Labels, err = readLabels(array.Find(arrays, "labels"), shape[0]); err != nil {
		return nil, err
	}
	for _, a := range arrays {
		if a.Name != "maps" && a.Name != "labels" && a.Strings == nil {
			values, err := a.Float64s()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", a.Name, err)
			}
			s.SetLayer(a.Name, values, a.Shape...)
		}
	}
	return s, s.Check()
}

func (s *Set) readMeta(a *array.Array) error {
	if a == nil {
		return nil
	}
	if len(a.Strings) != 1 || json.Unmarshal([]byte(a.Strings[0]), &s.meta) != nil {
		return errors.New("meta is not one string that holds a JSON object")
	}
	version := formatVersion
	if err := s.Meta("version", &version); err != nil {
		return err
	}
	if version > formatVersion {
		return fmt.Errorf("this map set has format version %d and this deltalab reads up to %d; use a newer deltalab", version, formatVersion)
	}
	return nil
}

func readLabels(a *array.Array, n int) ([]string, error) {
	if a != nil && a.Len() != n {
		return nil, fmt.Errorf("there are %d labels for %d maps; the maps must be n × height × width", a.Len(), n)
	}
	if err := limit.Check("the labels", n, 32); err != nil {
		return nil, err
	}
	labels, number := make([]string, n), make([]float64, 1)
	for i := range labels {
		switch {
		case a == nil:
			labels[i] = strconv.Itoa(i)
		case a.Strings != nil:
			labels[i] = text.Label(a.Strings[i])
		default:
			a.Read(number, i)
			labels[i] = strconv.FormatFloat(number[0], 'f', -1, 64)
		}
	}
	return labels, nil
}

// Check returns an error unless the set has at least one map, its sizes agree
// and its values are finite.
func (s *Set) Check() error {
	if s.Len() == 0 || s.Width < 1 || s.Height < 1 || len(s.Pix) != s.Len()*s.Width*s.Height {
		return fmt.Errorf("%d values do not make %d maps of %d×%d", len(s.Pix), s.Len(), s.Width, s.Height)
	}
	if kernel.Finite(s.Pix) {
		return nil
	}
	at := slices.IndexFunc(s.Pix, func(v float64) bool { return !(math.Abs(v) < 1e140) })
	return fmt.Errorf("map %s has the value %v at x=%d y=%d; expected finite numbers below 1e140",
		text.Quote(s.Labels[at/s.Width/s.Height]), s.Pix[at], at%s.Width, at/s.Width%s.Height)
}

// Write writes the set as a .npz file that NumPy opens without pickle.
func (s *Set) Write(w io.Writer) error {
	arrays, err := s.arrays()
	if err != nil {
		return err
	}
	return array.WriteNPZ(w, arrays)
}

func (s *Set) arrays() ([]array.Named, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	meta := map[string]json.RawMessage{}
	maps.Copy(meta, s.meta)
	meta["format"], meta["version"] = []byte(`"deltalab map set"`), []byte(strconv.Itoa(formatVersion))
	encoded, err := json.Marshal(meta)
	if err != nil {
		return nil, err
	}
	arrays := []array.Named{
		{Name: "maps", Array: array.Floats(s.Pix, s.Len(), s.Height, s.Width)},
		{Name: "labels", Array: array.Texts(s.Labels, s.Len())},
		{Name: "meta", Array: array.Texts([]string{string(encoded)})},
	}
	for _, name := range slices.Sorted(maps.Keys(s.Layers)) {
		layer := array.Floats(s.Layers[name].Values, s.Layers[name].Shape...)
		if layer.Len() != len(s.Layers[name].Values) || array.Find(arrays, name) != nil {
			return nil, fmt.Errorf("layer %q has a reserved name, or values that do not fill its shape", name)
		}
		arrays = append(arrays, array.Named{Name: name, Array: layer})
	}
	return arrays, nil
}
