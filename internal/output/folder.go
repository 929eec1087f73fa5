// Package output writes the result folder of a command. Files are staged and
// then moved in, with summary.json last as the mark of a whole run. An earlier
// run's files are replaced as a whole; no other file is ever touched.
package output

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// WriteError is a failure to write results, as on a full disk. Other errors of
// this package mean that the user must choose another folder.
type WriteError struct{ Err error }

func (e WriteError) Error() string { return "cannot write the results: " + e.Err.Error() }
func (e WriteError) Unwrap() error { return e.Err }

// Folder is a result folder that is being written.
type Folder struct {
	dir, stage string
	made       []string // the folders that Begin created, deepest first
	sums       map[string]string
}

// Begin prepares to write into dir. Call Abort when done, whether or not Commit was called.
func Begin(dir string) (*Folder, error) {
	if info, err := os.Stat(dir); dir == "" || err == nil && !info.IsDir() {
		return nil, fmt.Errorf("--out %q is not a folder", dir)
	}
	f := &Folder{dir: dir, sums: map[string]string{}}
	if _, err := f.earlierFiles(); err != nil {
		return nil, err
	}
	for d := filepath.Clean(dir); !exists(d) && d != filepath.Dir(d); d = filepath.Dir(d) {
		f.made = append(f.made, d)
	}
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		f.stage, err = os.MkdirTemp(dir, ".deltalab-stage-")
	}
	if err != nil {
		f.Abort()
		return nil, WriteError{err}
	}
	return f, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Abort removes what was staged, and the folder itself if Begin made it and it is empty.
func (f *Folder) Abort() {
	if f.stage != "" {
		os.RemoveAll(f.stage)
	}
	for _, dir := range f.made {
		os.Remove(dir)
	}
}

// Write stages a file. Its name, with slashes, must not come from the user.
func (f *Folder) Write(name string, write func(io.Writer) error) error {
	if _, twice := f.sums[name]; twice {
		return WriteError{fmt.Errorf("%s was written twice", name)}
	}
	path := filepath.Join(f.stage, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return WriteError{err}
	}
	file, err := os.Create(path)
	if err != nil {
		return WriteError{err}
	}
	sum := crc32.NewIEEE()
	buffered := bufio.NewWriterSize(io.MultiWriter(file, sum), 1<<16)
	err = write(buffered)
	// The buffer remembers a failure of the disk, which tells it from an error in write's own work.
	if failure := errors.Join(buffered.Flush(), file.Sync(), file.Close()); failure != nil {
		return WriteError{failure}
	}
	f.sums[name] = fmt.Sprintf("%08x", sum.Sum32())
	return err
}

// Commit replaces any earlier run by the staged files, and returns the text of
// the summary. If that would cost a file that is not ours, it changes nothing.
func (f *Folder) Commit(summary Summary) ([]byte, error) {
	earlier, err := f.earlierFiles()
	if err != nil {
		return nil, err
	}
	for _, name := range earlier {
		old, _ := os.Stat(filepath.Join(f.dir, name))
		for _, input := range summary.Inputs {
			if info, err := os.Stat(input.Path); err == nil && os.SameFile(info, old) {
				return nil, fmt.Errorf("the input %s belongs to the run that is in %s and would be lost; choose another --out", input.Path, f.dir)
			}
		}
	}
	summary.Files, summary.Checksums = slices.Sorted(maps.Keys(f.sums)), maps.Clone(f.sums)
	for _, name := range summary.Files {
		if _, ours := slices.BinarySearch(earlier, name); !ours && exists(filepath.Join(f.dir, name)) {
			return nil, foreign(filepath.Join(f.dir, name))
		}
	}
	encoded, err := summary.Encode()
	if err != nil {
		return nil, WriteError{err}
	}
	if err := f.Write(summaryName, func(w io.Writer) error { _, err := w.Write(encoded); return err }); err != nil {
		return nil, err
	}
	if err := f.swap(earlier, summary.Files); err != nil {
		return nil, WriteError{err}
	}
	return encoded, nil
}

// swap removes the earlier files and moves the new ones in. Meanwhile the
// summary of whichever run the files belong to stands under partialName, so
// that a later run can clear up after a crash at any point.
func (f *Folder) swap(earlier, files []string) error {
	summary, partial := filepath.Join(f.dir, summaryName), filepath.Join(f.dir, partialName)
	if err := os.Rename(summary, partial); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, name := range earlier {
		if err := os.Remove(filepath.Join(f.dir, name)); err != nil {
			return err
		}
		if dir := filepath.Dir(name); dir != "." {
			os.Remove(filepath.Join(f.dir, dir)) // This succeeds only once it is empty.
		}
	}
	if err := os.Rename(filepath.Join(f.stage, summaryName), partial); err != nil {
		return err
	}
	for _, name := range files {
		to := filepath.Join(f.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.Rename(filepath.Join(f.stage, name), to)); err != nil {
			return err
		}
	}
	return os.Rename(partial, summary)
}

func foreign(path string) error {
	return fmt.Errorf("%s is not as deltalab wrote it, so it will not be replaced; move it, or choose another --out", path)
}
