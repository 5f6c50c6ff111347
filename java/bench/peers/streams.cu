// Times the jobs of `bench streams` in CUB, and prints lines of the same form. The arguments are the
// powers of two of the lengths:
//
//   nvcc -O3 -arch=native streams.cu -o streams && ./streams 16 20 24 28
//
// Scratch is allocated beforehand. As in CLU, a sum, a count or a histogram ends on the host.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include <cub/cub.cuh>
#include <thrust/device_vector.h>

constexpr int ROUNDS = 7;
constexpr double ROUND_SECONDS = 0.04;

struct IsPositive {
  __device__ bool operator()(int value) const { return value > 0; }
};

struct Triple {
  __device__ int operator()(int value) const { return 3u * value; }
};

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

// Returns the median of the rounds after two that warm up. Quick work is repeated in each.
template <class Work>
double seconds_of(Work work) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> rounds(ROUNDS);
  for (int round = -2; round < ROUNDS; round++) {
    auto start = Clock::now();
    double seconds = 0;
    int count = 0;
    for (; seconds < ROUND_SECONDS; count++) {
      work();
      check(cudaDeviceSynchronize());
      seconds = std::chrono::duration<double>(Clock::now() - start).count();
    }
    rounds[std::max(round, 0)] = seconds / count;
  }
  std::sort(rounds.begin(), rounds.end());
  return rounds[ROUNDS / 2];
}

void time_jobs(int length) {
  std::mt19937 random(1);
  std::vector<int> host_ints(length);
  std::vector<float> host_floats(length);
  for (int& value : host_ints) value = random();
  for (float& value : host_floats) value = (random() >> 8) / float(1 << 24);
  thrust::device_vector<int> int_memory(host_ints), spare_memory(size_t{3} * length + 256);
  thrust::device_vector<float> float_memory(host_floats), total_memory(length);
  // A sort of pairs needs the most scratch, which is a little more than its elements.
  thrust::device_vector<char> scratch_memory(size_t{10} * length + (16 << 20));

  int *ints = int_memory.data().get(), *first = spare_memory.data().get();
  int *second = first + length, *third = second + length, *counts = third + length;
  float *floats = float_memory.data().get(), *totals = total_memory.data().get();
  void* scratch = scratch_memory.data().get();
  size_t bytes = scratch_memory.size();

  int results[256];
  auto fetch = [&](const void* source, int words) {
    check(cudaMemcpy(results, source, 4 * words, cudaMemcpyDeviceToHost));
    return results[0];
  };
  auto keep_positives = [&](int* source, int* target) {
    check(cub::DeviceSelect::If(scratch, bytes, source, target, counts, length, IsPositive{}));
    return fetch(counts, 1);
  };
  auto time = [&](const char* job, auto work) {
    double seconds = seconds_of(work);
    std::printf("%-22s %10d  %-18s %12.1f us %9.3f G/s\n", job, length, "CUB", seconds * 1e6,
                length / seconds / 1e9);
  };

  time("sum", [&] {
    check(cub::DeviceReduce::Sum(scratch, bytes, floats, totals, length));
    fetch(totals, 1);
  });
  time("scan of floats",
       [&] { check(cub::DeviceScan::InclusiveSum(scratch, bytes, floats, totals, length)); });
  time("scan of integers",
       [&] { check(cub::DeviceScan::InclusiveSum(scratch, bytes, ints, first, length)); });
  time("filter", [&] { keep_positives(ints, first); });
  time("map, filter and scan", [&] {
    check(cub::DeviceTransform::Transform(ints, first, length, Triple{}));
    int kept = keep_positives(first, second);
    check(cub::DeviceScan::InclusiveSum(scratch, bytes, second, third, kept));
  });
  time("histogram", [&] {
    check(cub::DeviceHistogram::HistogramEven(scratch, bytes, floats, counts, 257, 0.f, 1.f, length));
    fetch(counts, 256);
  });
  time("sort", [&] { check(cub::DeviceRadixSort::SortKeys(scratch, bytes, ints, first, length)); });
  time("sort of pairs", [&] {
    check(cub::DeviceRadixSort::SortPairs(scratch, bytes, ints, first, second, third, length));
  });
}

int main(int count, char** arguments) {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("CUB %d on %s\n", CUB_VERSION, device.name);
  for (int i = 1; i < count; i++) time_jobs(1 << std::atoi(arguments[i]));
}
