package viewer

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestALongNameHasATooltip(t *testing.T) {
	name := strings.Repeat("forklift_", 6) + "7"
	core := pausedRoom(t)
	core.Call(http.MethodDelete, "/api/v1/robots/1", nil, nil)
	core.Call(http.MethodPost, "/api/v1/robots", map[string]any{"name": name, "x": 0, "y": 0}, nil)
	p := open(t, core)
	p.awaitMap()
	p.click("#robots li")
	middle := p.within("#flat", 0.5, 0.5)
	p.do(chromedp.MouseEvent(chromedp.MouseMoved, middle.X, middle.Y))
	for _, selector := range []string{"#robots bdi", "#robot-name", "#flat"} {
		p.await(`document.querySelector(%q).title === %q`, selector, name)
	}
}

// faintTexts lists the visible texts whose contrast, by WCAG 2's formula, is below its 4.5 for normal text.
const faintTexts = `(() => {
	const pen = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
	const luminance = layers => {
		for (pen.fillStyle of layers) pen.fillRect(0, 0, 1, 1);
		const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(v => v / 255).map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const behind = e => e ? [...behind(e.parentElement), getComputedStyle(e).backgroundColor] : [];
	return [...document.querySelectorAll('body *')]
		.filter(e => e.checkVisibility() && [...e.childNodes].some(node => node instanceof Text && node.data.trim()))
		.map(e => [e.textContent, luminance(behind(e)) / luminance([getComputedStyle(e).color])])
		.map(([text, ratio]) => [text, Math.max(ratio, 1 / ratio)])
		.filter(([, ratio]) => ratio < 4.5)
		.map(([text, ratio]) => text + ': ' + ratio.toFixed(2));
})()`

func (p *page) checkContrast() {
	p.t.Helper()
	for range 2 {
		if faint := eval[[]string](p, "%s", faintTexts); len(faint) > 0 {
			p.t.Errorf("too faint in the %s theme: %q", eval[string](p, `document.documentElement.dataset.theme`), faint)
		}
		p.click("#theme")
	}
}

func TestAllTextHasEnoughContrast(t *testing.T) {
	core := pausedRoom(t)
	p := open(t, core)
	p.click("#robots li")
	p.click("#follow")
	p.awaitText("#robot-state", "Driving")
	p.checkContrast()

	core.Call(http.MethodPost, "/api/v1/time/step", `{"ticks": 100}`, nil)
	p.awaitText("#robot-state", "disconnected")
	p.awaitText("#robots", "disconnected")
	p.checkContrast()

	core.Call(http.MethodPut, "/api/v1/robots/1/pose", `{"x": 3.7, "y": 0}`, nil)
	core.Call(http.MethodPut, "/api/v1/robots/1/command", `{"linear": 1}`, nil)
	core.Call(http.MethodPost, "/api/v1/time/step", `{"ticks": 45}`, nil)
	p.awaitText("#robot-state", "contact")
	p.awaitText("#robots", "contact")
	p.checkContrast()
}
