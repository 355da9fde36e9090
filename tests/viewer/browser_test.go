// Package viewer tests the page in real Chromium, against the real core.
package viewer

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"paddock/internal/testenv"
)

// browser is shared by all tests, since starting one costs more than any of them.
var browser struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

func TestMain(m *testing.M) {
	status := m.Run()
	if browser.stop != nil {
		browser.stop()
	}
	os.Exit(status)
}

func startBrowser(path string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.StartTimeout(2*testenv.Timeout))
	// No traffic of its own. WebGL is emulated, and the rest drawn directly, which is far cheaper.
	for _, flag := range []string{
		"disable-quic", "disable-component-update", "no-proxy-server",
		"enable-unsafe-swiftshader", "disable-gpu-compositing", "disable-accelerated-2d-canvas",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	options = append(options, chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	// Each window would load parts of its toolbar as web pages, which cost more than ours. The first two are chromedp's own choice.
	options = append(options, chromedp.Flag("disable-features",
		"Translate,BlinkGenPropertyTrees,InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIReloadButton"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	browser.ctx, browser.stop, browser.err = ctx, func() { stop(); release() }, chromedp.Do(ctx)
}

// page is one tab. Its test fails if an error reaches the console.
type page struct {
	t   testing.TB
	ctx context.Context

	mu      sync.Mutex
	excused string // errors that contain it are expected
	errors  []string
}

func newPage(t testing.TB) *page {
	t.Helper()
	path := testenv.Program(t, "chromium", "Debian's chromium")
	browser.once.Do(func() { startBrowser(path) })
	if browser.err != nil {
		t.Fatal(browser.err)
	}
	ctx, closeTab := chromedp.NewContext(browser.ctx)
	p := &page{t: t, ctx: ctx}
	p.do(chromedp.EmulateViewport(960, 600))
	messages := chromedp.Console(ctx)
	var reading sync.WaitGroup
	reading.Go(func() {
		for message, err := range messages {
			p.mu.Lock()
			failed := message.Type == "error" || message.Type == chromedp.ConsoleException || strings.Contains(message.Text, "GL_INVALID")
			if err == nil && failed && (p.excused == "" || !strings.Contains(message.Text, p.excused)) {
				p.errors = append(p.errors, message.Text)
			}
			p.mu.Unlock()
		}
	})
	t.Cleanup(func() {
		if t.Failed() {
			text, _ := chromedp.Run(ctx, chromedp.Evaluate[string]("document.body.innerText"))
			t.Logf("the page says:\n%s", text)
		}
		p.saveScreenshot(t.Name())
		closeTab()
		reading.Wait()
		for _, text := range p.errors {
			t.Errorf("in the console: %s", text)
		}
	})
	return p
}

// saveScreenshot does nothing unless PADDOCK_SCREENSHOTS names a folder.
func (p *page) saveScreenshot(name string) {
	folder := os.Getenv("PADDOCK_SCREENSHOTS")
	if folder == "" {
		return
	}
	picture, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, strings.ReplaceAll(name, "/", "-")+".png"), picture, 0o600)
	}
	if err != nil {
		p.t.Error(err)
	}
}

// open shows a core's viewer.
func open(t testing.TB, core *testenv.Core) *page {
	t.Helper()
	p := newPage(t)
	p.do(chromedp.Navigate("http://" + core.Address))
	p.await(`document.body.matches('.is-fleet, .is-contest')`)
	return p
}

func (p *page) excuse(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.excused = text
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func eval[T any](p *page, format string, args ...any) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	if err != nil {
		p.t.Fatal(err)
	}
	return value
}

// await waits for an expression to be true. It may fail meanwhile, as while a page loads.
func (p *page) await(format string, args ...any) {
	p.t.Helper()
	expression := fmt.Sprintf(format, args...)
	testenv.Eventually(p.t, expression, func() bool {
		holds, _ := chromedp.Run(p.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if !holds {
			time.Sleep(50 * time.Millisecond)
		}
		return holds
	})
}

// awaitText waits until an element shows, with text that matches the pattern.
func (p *page) awaitText(selector, pattern string) {
	p.t.Helper()
	p.await(`(e => e.checkVisibility() && new RegExp(%q).test(e.innerText))(document.querySelector(%q))`, pattern, selector)
}

type point struct{ X, Y float64 }

// within returns the pixel at those shares of an element's width and height, once it shows.
func (p *page) within(selector string, across, down float64) point {
	p.t.Helper()
	p.await(`document.querySelector(%q).checkVisibility()`, selector)
	return eval[point](p, `(r => ({X: r.x + %g * r.width, Y: r.y + %g * r.height}))(document.querySelector(%q).getBoundingClientRect())`, across, down, selector)
}

func (p *page) click(selector string) {
	p.t.Helper()
	at := p.within(selector, 0.5, 0.5)
	p.do(chromedp.MouseClickXY(at.X, at.Y))
}

func (p *page) doubleClick(at point) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(at.X, at.Y), chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(2)))
}

func (p *page) drag(from, to point) {
	p.t.Helper()
	p.startDrag(from, to)()
}

// startDrag keeps the button down until release is called.
func (p *page) startDrag(from, to point) (release func()) {
	p.t.Helper()
	p.do(
		chromedp.MouseEvent(chromedp.MousePressed, from.X, from.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent(chromedp.MouseMoved, to.X, to.Y, chromedp.ButtonLeft),
	)
	return func() {
		p.do(
			chromedp.MouseEvent(chromedp.MouseMoved, to.X+1, to.Y, chromedp.ButtonLeft),
			chromedp.MouseEvent(chromedp.MouseReleased, to.X, to.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		)
	}
}

// locate waits for a colour to show on the map, and returns the middle of its pixels.
func (p *page) locate(colour string) point {
	p.t.Helper()
	p.await(`(window.located = %s)`, find(colour))
	return eval[point](p, `window.located`)
}

// awaitMap waits for the light theme's floor, after which the view stays where it is.
func (p *page) awaitMap() {
	p.t.Helper()
	p.locate("#fdfdfe")
}

// step runs a subtest on the page. Later steps build on it, so a failure ends the test.
func (p *page) step(name string, run func(*testing.T)) {
	outer := p.t.(*testing.T)
	outer.Run(name, func(inner *testing.T) {
		p.t = inner
		defer func() { p.t = outer }()
		defer p.saveScreenshot(inner.Name())
		run(inner)
	})
	if outer.Failed() {
		outer.FailNow()
	}
}

// changesDuring returns the requests other than GET that the page made while act ran. It
// lets a test say that nothing was done, with no wait for something that should never come.
func (p *page) changesDuring(act func()) []string {
	p.t.Helper()
	eval[bool](p, `(window.changes = [], window.plainFetch ??= fetch, window.fetch = (url, options) => {
		if (options?.method && options.method !== 'GET') changes.push(options.method + ' ' + url);
		return plainFetch(url, options);
	}, true)`)
	act()
	return eval[[]string](p, `changes`)
}

func (p *page) press(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// hold keeps a letter's key down until release is called.
func (p *page) hold(letter string) (release func()) {
	send := func(kind input.DispatchKeyEventType) {
		if _, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Key: letter, Code: "Key" + strings.ToUpper(letter)}); err != nil {
			p.t.Fatal(err)
		}
	}
	send(input.DispatchKeyEventTypeKeyDown)
	return func() { send(input.DispatchKeyEventTypeKeyUp) }
}

// find returns an expression for the middle of the pixels that have a colour, or null if there
// are none. It reads the canvas that people see, in the page's coordinates.
func find(colour string) string {
	return fmt.Sprintf(`(() => {
		const canvas = document.getElementById('flat'), {width, height} = canvas, box = canvas.getBoundingClientRect();
		const pen = new OffscreenCanvas(width, height).getContext('2d');
		pen.drawImage(canvas, 0, 0);
		const pixels = new DataView(pen.getImageData(0, 0, width, height).data.buffer);
		let x = 0, y = 0, count = 0;
		for (let i = 0; i < width * height; i++) {
			if (pixels.getUint32(4 * i) === 0x%sff) { x += i %% width; y += Math.floor(i / width); count++; }
		}
		return count ? {X: box.x + x / count, Y: box.y + y / count} : null;
	})()`, strings.TrimPrefix(colour, "#"))
}
