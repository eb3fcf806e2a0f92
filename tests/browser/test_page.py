import os
import re
import subprocess

from playwright.sync_api import expect


def wrong_pixels(page, name):
    return int(page.inner_text(f"#{name}-result").split()[0].replace(",", ""))


def test_doubles_draw_what_the_cpu_does_where_floats_fail(page):
    status = page.locator("#status")
    expect(status).not_to_have_text(re.compile("…"), timeout=600_000)
    expect(status).to_have_text("The view is 1.0e-6 wide.")
    assert wrong_pixels(page, "doubles") == 0
    assert wrong_pixels(page, "floats") > 50_000
    if picture := os.environ.get("SPIRV_FIX_F64_PICTURE"):
        page.locator("main").screenshot(path=picture)


def test_kepler_agrees_with_the_cpu(page):
    expect(page.locator("#kepler")).to_contain_text("4096 orbits", timeout=300_000)
    assert float(re.search(r"at most (\S+)", page.inner_text("#kepler"))[1]) <= 1e-11


def run(page, site, wgsl, values, groups):
    subprocess.run(["wgsl-f64", "-", "-o", site / "test.wgsl"], input=wgsl, text=True, check=True)
    script = """async ([values, groups]) => {
        const { loadKernel, openDevice } = await import("./gpu.js");
        const run = await loadKernel(await openDevice(), `test.wgsl?${Math.random()}`, "main");
        const output = await run(new Float64Array(values), 8 * values.length, [groups]);
        return Array.from(new Float64Array(output));
    }"""
    return page.evaluate(script, [values, groups])


# Chromium refuses a barrier unless it can prove that the whole workgroup gets there.
def test_a_large_kernel_may_have_barriers(page, site):
    steps = 100
    wgsl = f"""
        @group(0) @binding(0) var<storage> inputs: array<f64>;
        @group(0) @binding(1) var<storage, read_write> outputs: array<f64>;
        var<workgroup> ring: array<f64, 8>;
        @compute @workgroup_size(8)
        fn main(@builtin(local_invocation_index) i: u32, @builtin(workgroup_id) group: vec3<u32>) {{
            var x = inputs[8 * group.x + i];
            for (var round = 0u; round < 2 + group.x; round++) {{
                {"x = x * 0.99 + 0.125;" * steps}
                ring[i] = x * f64(i);
                workgroupBarrier();
                x = ring[(i + 1) % 8];
                workgroupBarrier();
            }}
            outputs[8 * group.x + i] = x;
        }}"""
    inputs = [i / 7 for i in range(16)]
    expected = []
    for group in range(2):
        ring = inputs[8 * group : 8 * group + 8]
        for _ in range(2 + group):
            for _ in range(steps):
                ring = [x * 0.99 + 0.125 for x in ring]
            ring = [ring[(i + 1) % 8] * ((i + 1) % 8) for i in range(8)]
        expected += ring
    assert run(page, site, wgsl, inputs, 2) == expected


def test_a_uniform_load_may_steer_a_barrier(page, site):
    wgsl = """
        @group(0) @binding(0) var<storage> inputs: array<f64>;
        @group(0) @binding(1) var<storage, read_write> outputs: array<f64>;
        var<workgroup> limit: f64;
        var<workgroup> pair: array<f64, 2>;
        @compute @workgroup_size(2)
        fn main(@builtin(local_invocation_index) i: u32) {
            if i == 1 { limit = inputs[i]; }
            if workgroupUniformLoad(&limit) > 0.25 {
                pair[i] = inputs[i] / 3;
                workgroupBarrier();
                outputs[i] = pair[1 - i];
            }
        }"""
    assert run(page, site, wgsl, [0.1, 0.7], 1) == [0.7 / 3, 0.1 / 3]
