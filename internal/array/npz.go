package array

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
)

// deflateRatio is the most by which deflate can shrink data.
const deflateRatio = 1032

func readNPZ(r *io.SectionReader) ([]Named, error) {
	archive, err := zip.NewReader(r, r.Size())
	if err != nil {
		return nil, fmt.Errorf("the .npz file is damaged or cut short: %w", err)
	}
	var arrays []Named
	b := &budget{available: deflateRatio * float64(r.Size())}
	for _, file := range archive.File {
		name, ok := strings.CutSuffix(file.Name, ".npy")
		if !ok {
			continue
		}
		a, err := readMember(file, b)
		if err != nil {
			return nil, fmt.Errorf("array %q: %w", name, err)
		}
		arrays = append(arrays, Named{name, a})
	}
	return arrays, nil
}

func readMember(file *zip.File, b *budget) (*Array, error) {
	member, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer member.Close()
	a, err := readNPY(member, b)
	if err != nil {
		return nil, err
	}
	// The checksum is tested only on reaching the end.
	if _, err := io.ReadFull(member, make([]byte, 1)); err != io.EOF {
		return nil, fmt.Errorf("its data are damaged")
	}
	return a, nil
}

// WriteNPZ writes arrays as a compressed .npz file. The same arrays give the same bytes.
func WriteNPZ(w io.Writer, arrays []Named) error {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestSpeed)
	})
	for _, a := range arrays {
		member, err := archive.CreateHeader(&zip.FileHeader{
			Name: a.Name + ".npy", Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC),
		})
		if err != nil {
			return err
		}
		if err := writeNPY(member, a.Array); err != nil {
			return err
		}
	}
	return archive.Close()
}
