package cli

import (
	"io"
	"os"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

func isTerminal(stream io.Writer) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// progressBar shows an audit's progress, and leaves nothing behind.
type progressBar struct {
	output  io.Writer
	display *mpb.Progress
	bar     *mpb.Bar
}

func (b *progressBar) Start(total int) {
	b.display = mpb.New(mpb.WithOutput(b.output), mpb.WithWidth(40))
	b.bar = b.display.AddBar(int64(total), mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Name("auditing ")), mpb.AppendDecorators(decor.CountersNoUnit("%d/%d bundles")))
}

func (b *progressBar) Advance(count int) { b.bar.IncrBy(count) }

func (b *progressBar) stop() {
	if b.bar != nil {
		b.bar.Abort(true)
		b.display.Wait()
	}
}
