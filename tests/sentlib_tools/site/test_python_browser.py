"""The page's interface to Python."""

import pytest

pytestmark = pytest.mark.slow
SCRIPT = """async () => {
  const mainUrl = document.querySelector('script[type=module]').src;
  const {Python} = await import(new URL('python.js', mainUrl));
  const sample = async python => [await python.call('builtins:hash', 'a'), await python.call('random:random')];
  const first = new Python(), firstSample = await sample(first);
  while (!await caches.match(new URL('snapshot', mainUrl))) await new Promise(resolve => setTimeout(resolve, 50));
  const second = new Python(), secondSample = await sample(second);
  const endless = first.call('builtins:exec', 'while True: pass', {}).catch(error => error.name);
  await second.writeFile('new/file', new Uint8Array([0, 255]));
  first.terminate();
  const getErrorType = (...args) => second.call(...args).catch(error => error.type);
  return {
    samples: [firstSample, secondSample],
    errors: [await endless, await getErrorType('sys:exit'), await getErrorType('builtins:bytearray', 1.2e9)],
    files: [[...await second.readFile('/course/new/file')], await second.readFile('missing')],
  };
}"""


def test_a_restored_interpreter_draws_afresh_and_outlives_errors_and_other_workers(page, site_url):
    page.goto(site_url)
    result = page.evaluate(SCRIPT)
    (first_hash, first_draw), (second_hash, second_draw) = result["samples"]
    assert first_hash == second_hash  # the hash seed is random, so the second started from the first's snapshot
    assert first_draw != second_draw
    assert result["errors"] == ["AbortError", "SystemExit", "MemoryError"]
    assert result["files"] == [[0, 255], None]
