package output

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/deltalab-go/deltalab"
)

const (
	summaryName    = "summary.json"
	partialName    = ".deltalab-partial.json"
	summaryFormat  = "deltalab summary"
	summaryVersion = 1
)

// Values holds results by name. Numbers that are not finite become null in JSON.
type Values map[string]any

// MarshalJSON encodes the values, also within nested Values and slices of numbers.
func (v Values) MarshalJSON() ([]byte, error) {
	orNull := func(x float64) any {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return nil
		}
		return x
	}
	plain := make(map[string]any, len(v))
	for key, value := range v {
		switch x := value.(type) {
		case float64:
			value = orNull(x)
		case []float64:
			list := make([]any, len(x))
			for i := range x {
				list[i] = orNull(x[i])
			}
			value = list
		}
		plain[key] = value
	}
	return json.Marshal(plain)
}

// Input is a file that a run read.
type Input struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// Summary is the content of summary.json.
type Summary struct {
	Format        string   `json:"format"`
	FormatVersion int      `json:"format_version"`
	Version       string   `json:"version"`
	Command       string   `json:"command"`
	Arguments     []string `json:"arguments"`
	Seed          uint64   `json:"seed"`
	Settings      Values   `json:"settings"`
	Inputs        []Input  `json:"inputs"`
	Results       Values   `json:"results"`
	Warnings      []string `json:"warnings"`
	Files         []string `json:"files"`
	// Checksums holds the CRC-32 of each file, by which a later run knows that it was not edited.
	Checksums map[string]string `json:"checksums"`
}

// Encode returns the summary as indented JSON.
func (s Summary) Encode() ([]byte, error) {
	s.Format, s.FormatVersion, s.Version = summaryFormat, summaryVersion, deltalab.Version
	s.Inputs, s.Warnings = append([]Input{}, s.Inputs...), append([]string{}, s.Warnings...)
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(s)
	return b.Bytes(), err
}

// earlierFiles returns, sorted, the files of an earlier run that are still in the folder.
func (f *Folder) earlierFiles() (names []string, err error) {
	path := filepath.Join(f.dir, summaryName)
	if !exists(path) {
		path = filepath.Join(f.dir, partialName)
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, WriteError{err}
	}
	var earlier Summary
	if json.Unmarshal(data, &earlier) != nil || earlier.Format != summaryFormat || earlier.FormatVersion > summaryVersion {
		return nil, foreign(path)
	}
	root, err := os.OpenRoot(f.dir) // No name in a summary can lead outside its folder.
	if err != nil {
		return nil, WriteError{err}
	}
	defer root.Close()
	for _, name := range slices.Sorted(maps.Keys(earlier.Checksums)) {
		switch sum, err := checksum(root, name); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil || sum != earlier.Checksums[name]:
			return nil, foreign(filepath.Join(f.dir, name))
		default:
			names = append(names, name)
		}
	}
	return names, nil
}

func checksum(root *os.Root, name string) (string, error) {
	file, err := root.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%08x", sum.Sum32()), err
}
