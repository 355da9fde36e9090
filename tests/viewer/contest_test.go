package viewer

import (
	"net"
	"net/http"
	"os"
	"testing"

	"paddock/internal/testenv"
)

func TestAMatchShowsWithItsScoreClockAndCalls(t *testing.T) {
	core := testenv.StartCore(t, "simuro", "--blue", "builtin", "--yellow", "builtin")
	core.Call(http.MethodPost, "/api/v1/time/step", `{"ticks": 3000}`, nil)
	p := open(t, core)
	const ball = "#ff7a1a"
	p.await(`%s`, find(ball))
	p.awaitText("#subject", "Simuro5v5")
	p.awaitText("#calls", `\w`)
	before := eval[string](p, `JSON.stringify(%s)`, find(ball))

	core.Call(http.MethodPost, "/api/v1/time/step", `{"ticks": 200}`, nil)
	var moment struct {
		Frame struct {
			Clock string
			Sides []struct{ Score int }
		}
	}
	core.Call(http.MethodGet, "/api/v1/match", nil, &moment)
	p.awaitText("#match-clock", moment.Frame.Clock)
	p.await(`[...document.querySelectorAll('.side strong')].map(e => e.innerText).join() === '%d,%d'`, moment.Frame.Sides[0].Score, moment.Frame.Sides[1].Score)
	p.await(`JSON.stringify(%s) !== %q`, find(ball), before)
	p.click("#view-solid")
	p.await(`document.getElementById('solid').width > 300`)
}

func TestAContestSaysWhatItWaitsFor(t *testing.T) {
	core := testenv.StartCore(t, "seedcup", "--game-port", "0")
	open(t, core).awaitText("#waiting", core.Await(`waiting for players" address=(\S+)`)[1])
}

func TestTheFinalScoreOutlastsTheCore(t *testing.T) {
	core := testenv.StartCore(t, "simuro", "--blue", "builtin", "--yellow", "builtin", "--half-ticks", "3000", "--speed", "0.01")
	p := open(t, core)
	p.excuse("net::ERR_")
	p.awaitText("#match-mode", "first half")
	// A hidden tab asks for no moments, and must still learn the result.
	eval[bool](p, `Object.defineProperty(document, 'hidden', {get: () => true, configurable: true}).hidden`)
	core.Call(http.MethodPatch, "/api/v1/time", `{"speed": "max"}`, nil)
	score := core.Await(`\[blue\] (\d+), .* \[yellow\] (\d+)`)
	core.Wait()
	eval[bool](p, `delete document.hidden`)
	p.awaitText("#over", "final score")
	p.await(`[...document.querySelectorAll('.side strong')].map(e => e.innerText).join() === '%s,%s'`, score[1], score[2])
	p.await(`document.getElementById('connection').textContent === 'Disconnected'`)
	if eval[bool](p, `document.body.matches('.is-offline') || document.getElementById('offline').checkVisibility()`) {
		t.Error("the page calls the end a lost connection")
	}

	_, port, _ := net.SplitHostPort(core.Address)
	testenv.StartCore(t, "simuro", "--blue", "builtin", "--yellow", "builtin", "--port", port)
	p.awaitText("#connection", "Live")
	p.awaitText("#match-mode", "first half")
}

func TestTheEndOfAContestIsNoLostConnection(t *testing.T) {
	for text, end := range map[string]func(*testenv.Core){
		"final score": func(core *testenv.Core) { core.Call(http.MethodPatch, "/api/v1/time", `{"speed": "max"}`, nil) },
		"was stopped": func(core *testenv.Core) { core.Stop(os.Interrupt) },
	} {
		t.Run(text, func(t *testing.T) {
			core := testenv.StartCore(t, "simuro", "--blue", "builtin", "--yellow", "builtin", "--half-ticks", "3000", "--speed", "0.01")
			p := open(t, core)
			p.excuse("net::ERR_")
			p.awaitText("#match-mode", "first half")
			end(core)
			core.Wait()
			p.awaitText("#over", text)
			p.await(`document.getElementById('connection').textContent === 'Disconnected'`)
			if eval[bool](p, `document.body.matches('.is-offline') || document.body.innerText.includes('lost')`) {
				t.Error("the page calls the end a lost connection")
			}
		})
	}
}

func TestSpacePausesAfterAClickOnAnotherButton(t *testing.T) {
	p := open(t, testenv.StartCore(t, "seedcup", "--game-port", "0"))
	p.click("#zoom-in")
	p.press(" ")
	p.awaitText("#connection", "Paused")
}
