package array

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/deltalab-go/deltalab/internal/limit"
)

// Read returns the arrays in a .npz file, or the one unnamed array in a .npy file.
func Read(r io.Reader) ([]Named, error) {
	file, err := section(r)
	if err != nil {
		return nil, err
	}
	start := make([]byte, 8)
	file.ReadAt(start, 0) // A short file matches no case.
	switch magic := string(start); {
	case strings.HasPrefix(magic, "PK"):
		return readNPZ(file)
	case strings.HasPrefix(magic, npyMagic):
		a, err := readNPY(file, &budget{available: float64(file.Size())})
		return []Named{{"", a}}, err
	}
	return nil, errors.New("this is not a .npz or .npy file")
}

// section gives random access to the rest of r, without a copy where r allows it.
func section(r io.Reader) (*io.SectionReader, error) {
	if file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		if start, err := file.Seek(0, io.SeekCurrent); err == nil {
			end, err := file.Seek(0, io.SeekEnd)
			return io.NewSectionReader(file, start, end-start), err
		}
	}
	data, err := limit.ReadAll(r, limit.Memory()/3)
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}

// Find returns the array with a name, or nil.
func Find(arrays []Named, name string) *Array {
	for _, a := range arrays {
		if a.Name == name {
			return a.Array
		}
	}
	return nil
}

// Names lists the names of arrays.
func Names(arrays []Named) []string {
	names := make([]string, len(arrays))
	for i, a := range arrays {
		names[i] = a.Name
	}
	return names
}
