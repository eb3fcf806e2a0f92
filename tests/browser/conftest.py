"""Serves examples/web to a headless Chromium, whose WebGPU runs on SwiftShader."""

import functools
import http.server
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([ROOT / "examples/web/build.sh", folder], check=True)
    return folder


@pytest.fixture(scope="session")
def page(site):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site)
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on the PATH"
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with sync_playwright() as playwright:
            flags = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--disable-quic"]
            page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
            page.goto(f"http://127.0.0.1:{server.server_port}/")
            yield page
        server.shutdown()
