package viewer

import (
	"testing"

	"github.com/chromedp/chromedp"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

func TestTheHeaderSaysForWhomTheWorldIsSlowed(t *testing.T) {
	core := testenv.StartCore(t)
	p := open(t, core)
	p.awaitMap()
	p.await(`document.querySelector('#speed').value === '1'`)
	p.do(chromedp.Focus("#speed"))
	p.press("A")
	testenv.Eventually(t, "the speed auto", func() bool { return statusOf(core).Speed == "auto" })

	conn, err := client.Dial(t.Context(), core.Address, client.Options{})
	if err == nil {
		defer conn.Close()
		_, err = conn.Join(t.Context(), &simproto.Join{Name: "forklift_17", FollowsPace: true})
	}
	if err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "the header to say so", func() bool {
		if err := conn.ReportLoad(&simproto.Load{Speed: 0.2, Strain: 0.6}); err != nil {
			t.Fatal(err)
		}
		return eval[string](p, `document.querySelector('#connection').textContent`) == "Slowed, short of CPU: forklift_17"
	})
	p.await(`document.querySelector('#factor').classList.contains('behind')`)
	p.saveScreenshot("slowed")
}
