from tests.agent.fake_server import SECRET
from tests.support.desktop import SCREEN


def test_a_real_toast_keeps_the_screen_until_a_click_closes_it(desktop, server):
    agent = desktop.start_agent(server.url, SECRET)
    first = server.queue()
    toast = desktop.wait_for_toast()
    assert (toast.width, toast.height) == (525, 260)
    assert (toast.x + toast.width + 16, toast.y + toast.height + 16) == SCREEN

    desktop.click(toast, 60, 40)  # The page tries to go to another origin.
    second = server.queue()
    desktop.wait_for(lambda: second in server.results, "the second result")
    assert [server.results[key]["exit_code"] for key in (first, second)] == [0, 50]
    assert desktop.toasts() == [toast]
    assert not any(call.endswith("/elsewhere") for call in server.calls)

    desktop.click(toast, -70, -40)
    desktop.wait_until_closed()
    assert "/pressed" in server.calls
    assert server.token not in agent.log
