/* Prints the most multiply-adds a second that AVX2's dense kernel could do: its arithmetic, with
   nothing loaded, stored or quantised. */
#include <immintrin.h>
#include <stdio.h>
#include <time.h>

enum { ROUNDS = 200000, SUMS = 6, PRODUCTS = 64 };

int main(void) {
    double best = 0;
    __m256i sums[SUMS] = {0}, a = _mm256_set1_epi8(3), b = a, ones = _mm256_set1_epi16(1);
    for (int try = 0; try < 200; try++) {
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 8
            for (int i = 0; i < SUMS; i++) {
                __asm__ volatile("" : "+x"(a), "+x"(b), "+x"(sums[i])); /* keeps every product */
                __m256i narrow = _mm256_add_epi16(_mm256_maddubs_epi16(a, b), _mm256_maddubs_epi16(b, a));
                sums[i] = _mm256_add_epi32(sums[i], _mm256_madd_epi16(narrow, ones));
            }
        }
        clock_gettime(CLOCK_MONOTONIC, &end);
        double rate = 1. * ROUNDS * SUMS * PRODUCTS / (end.tv_sec - start.tv_sec + (end.tv_nsec - start.tv_nsec) / 1e9);
        if (rate > best) best = rate;
    }
    printf("%f\n", best);
    return 0;
}
