from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.end_to_end.cases import deployment_of
from tests.support.chain import IN_FLIGHT, real_chain


@pytest.fixture(scope="module")
def runs(request, tmp_path_factory):
    """Starts the `case` of each selected test at once, because a run mostly waits.

    The test's module has `write_case(case, folder)`. Gives each case's folder and future landing.
    """
    items = (item for item in request.session.items if item.module is request.module)
    with real_chain() as chain, ThreadPoolExecutor(IN_FLIGHT) as pool:
        started = {}
        for case in (item.callspec.params["case"] for item in items):
            folder = tmp_path_factory.mktemp("case")
            request.module.write_case(case, folder)
            started[case] = folder, pool.submit(lambda at: chain.run(deployment_of(at)), folder)
        yield started
        pool.shutdown(cancel_futures=True)
