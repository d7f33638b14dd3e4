"""What the recordings cannot show: lanes that collide, and loops that wait."""

from tests.support.simulate import ints, one_kernel, rejection, simulate


def test_colliding_lanes_each_get_a_ticket_of_their_own():
    out = ints(1 + 192)
    simulate(one_kernel("out[1 + atomicAdd(out, 1)] += 1;", "2, 96"), out=out, n=0)
    assert out.tolist() == [192, *[1] * 192]


def test_a_lock_that_is_never_released_ends_in_a_report_on_its_line():
    source = one_kernel("while (atomicCAS(out, 0, 1) != 0) {}", "1, 2")
    (finding,) = rejection(source, out=ints(1), n=0).findings
    assert finding.line == 4
