"""Times NVIDIA's libraries (cuBLAS, cuSPARSE, CUB, cuFFT) through PyTorch and CuPy.

Each argument is a job and its sizes, such as "sgemm 4096 4096 4096". For each, it prints a line of
the times of 20 runs in seconds. A job is given the same shape of data as Kiln's job of that name.
"""
import sys
import warnings

import cupy
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import conv2d, scaled_dot_product_attention

warnings.simplefilter("ignore")
torch.backends.cuda.matmul.allow_tf32 = False
torch.backends.cudnn.allow_tf32 = False


def seconds(job):
    times = []
    for _ in range(25):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        torch.cuda._sleep(400_000)  # Keeps the queue full, so Python's call cost is not timed.
        start.record()
        job()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end) / 1000)
    return times[5:]


def rand(*shape, dtype=torch.float32):
    return torch.rand(*shape, device="cuda", dtype=dtype)


def keys(n):
    return torch.randint(-(2**31), 2**31 - 1, (n,), device="cuda", dtype=torch.int32)


def on(function, *arguments):
    return lambda: function(*arguments)


def csr(rows, each):
    """Each row has columns scattered over a band of 4096 that starts at the diagonal."""
    starts = torch.arange(rows + 1, device="cuda", dtype=torch.int32) * each
    offsets = torch.randint(0, 4096, (rows, each), device="cuda").sort().values
    columns = (torch.arange(rows, device="cuda")[:, None] + offsets).int().flatten()
    return torch.sparse_csr_tensor(starts, columns, rand(rows * each), (rows, rows + 4096))


def product(dtype, m, n, k):
    return on(torch.matmul, rand(m, k, dtype=dtype), rand(k, n, dtype=dtype))


def int8(*shape):
    return torch.randint(-128, 128, shape, device="cuda", dtype=torch.int8)


def flash(q, k, v):
    with sdpa_kernel(SDPBackend.FLASH_ATTENTION):
        return scaled_dot_product_attention(q, k, v, is_causal=True)


def heads(batch, count, tokens, size):
    return rand(batch, tokens, count, size, dtype=torch.half).transpose(1, 2)


JOBS = {
    "copy": lambda n: on(rand(n).copy_, rand(n)),
    "axpy": lambda n: on(lambda x, y: y.add_(x, alpha=2.0), rand(n), rand(n)),
    "dot": lambda n: on(torch.dot, rand(n), rand(n)),
    "nrm2": lambda n: on(torch.linalg.vector_norm, rand(n)),
    "gemv": lambda m, n: on(torch.matmul, rand(m, n), rand(n)),
    "gemv-transposed": lambda m, n: on(torch.matmul, rand(n, m).T, rand(n)),
    "transpose": lambda m, n: on(rand(n, m).copy_, rand(m, n).T),
    "spmv": lambda rows, each: on(torch.mv, csr(rows, each), rand(rows + 4096)),
    "sgemm": lambda m, n, k: product(torch.float, m, n, k),
    "dgemm": lambda m, n, k: product(torch.double, m, n, k),
    "hgemm": lambda m, n, k: product(torch.half, m, n, k),
    "hgemm-tutorial": lambda m, n, k: product(torch.half, m, n, k),
    "bgemm": lambda m, n, k: product(torch.bfloat16, m, n, k),
    "igemm": lambda m, n, k: on(torch._int_mm, int8(m, k), int8(k, n)),
    "igemm-transposed": lambda m, n, k: on(torch._int_mm, int8(m, k), int8(n, k).T),
    "attention": lambda b, h, t, d: on(flash, *(heads(b, h, t, d) for _ in "qkv")),
    "sum": lambda n: rand(n).sum,
    "max": lambda n: rand(n).max,
    "argmax": lambda n: rand(n).argmax,
    "top-k": lambda rows, columns, k: on(torch.topk, rand(rows, columns), k),
    "histogram": lambda n, bins: on(torch.histc, rand(n), bins, 0, 1),
    "scan": lambda n: on(torch.cumsum, rand(n), 0),
    "sort": lambda n: on(cupy.sort, cupy.from_dlpack(keys(n))),
    "sort-with-values": lambda n: on(torch.sort, keys(n)),
    "uniform": lambda n: rand(n).uniform_,
    "normal": lambda n: rand(n).normal_,
    "correlate": lambda n, k: on(conv2d, rand(1, 1, n, n), rand(1, 1, k, k), None, 1, k // 2),
    "fft": lambda batch, n: on(torch.fft.fft, rand(batch, n, dtype=torch.complex64)),
    "fft2": lambda rows, columns: on(torch.fft.fft2, rand(rows, columns, dtype=torch.complex64)),
}

for argument in sys.argv[1:]:
    name, *sizes = argument.split()
    print(*seconds(JOBS[name](*map(int, sizes))), flush=True)
