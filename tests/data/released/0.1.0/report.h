/* Recommended block sizes, written by Warpfit 0.1.0. Occupancy is not speed: time them.
 *
 *   WARPFIT_<KERNEL>_THREADS          one size for every architecture below
 *   WARPFIT_<KERNEL>_THREADS_SM<cc>   the size for one of them
 *   WARPFIT_<KERNEL>_THREADS_FOR(cc)  the same, chosen by a number such as 86
 *
 * In __launch_bounds__, pass WARPFIT_CC to the last. On the host, pass the ptxVersion
 * that cudaFuncGetAttributes gives for the kernel. Including this file twice is harmless.
 */

#ifdef __CUDA_ARCH__
#define WARPFIT_CC (__CUDA_ARCH__ / 10)
#else
#define WARPFIT_CC 0
#endif

/* relax_chain(float*, int, int) */
#define WARPFIT_RELAX_CHAIN_THREADS 256
#define WARPFIT_RELAX_CHAIN_THREADS_SM90 256 /* 100% occupancy */
#define WARPFIT_RELAX_CHAIN_THREADS_FOR(cc) (256)

/* void attention<64>(float const*, float const*, float const*, float*, int, int) */
#define WARPFIT_ATTENTION_64_THREADS 128
#define WARPFIT_ATTENTION_64_THREADS_SM90 128 /* 18.8% occupancy */
#define WARPFIT_ATTENTION_64_THREADS_FOR(cc) (128)

/* void attention<32>(float const*, float const*, float const*, float*, int, int) */
#define WARPFIT_ATTENTION_32_THREADS 128
#define WARPFIT_ATTENTION_32_THREADS_SM90 128 /* 31.3% occupancy */
#define WARPFIT_ATTENTION_32_THREADS_FOR(cc) (128)

/* histogram(unsigned int const*, unsigned int*, int) */
/* A kernel with barriers or static shared memory may be written for one block size: check its source. */
#define WARPFIT_HISTOGRAM_THREADS 1024
#define WARPFIT_HISTOGRAM_THREADS_SM90 1024 /* 100% occupancy */
#define WARPFIT_HISTOGRAM_THREADS_FOR(cc) (1024)

/* softmax(float*, int) */
/* A kernel with barriers or static shared memory may be written for one block size: check its source. */
#define WARPFIT_SOFTMAX_THREADS 256
#define WARPFIT_SOFTMAX_THREADS_SM90 256 /* 100% occupancy */
#define WARPFIT_SOFTMAX_THREADS_FOR(cc) (256)

/* scale(float*, float, int) */
#define WARPFIT_SCALE_THREADS 256
#define WARPFIT_SCALE_THREADS_SM90 256 /* 100% occupancy */
#define WARPFIT_SCALE_THREADS_FOR(cc) (256)

/* flux_bounded(float*, int) */
#define WARPFIT_FLUX_BOUNDED_THREADS 256
#define WARPFIT_FLUX_BOUNDED_THREADS_SM80 256 /* 100% occupancy */
#define WARPFIT_FLUX_BOUNDED_THREADS_FOR(cc) (256)

/* flux_wide(float*, int) */
#define WARPFIT_FLUX_WIDE_THREADS 128
#define WARPFIT_FLUX_WIDE_THREADS_SM80 128 /* 75% occupancy */
#define WARPFIT_FLUX_WIDE_THREADS_FOR(cc) (128)

/* void caller<32>(float*, int) */
/* A kernel with barriers or static shared memory may be written for one block size: check its source. */
#define WARPFIT_CALLER_32_THREADS 256
#define WARPFIT_CALLER_32_THREADS_SM86 256 /* 100% occupancy */
#define WARPFIT_CALLER_32_THREADS_SM100 256 /* 100% occupancy */
#define WARPFIT_CALLER_32_THREADS_FOR(cc) (256)

/* clustered */
#define WARPFIT_CLUSTERED_THREADS 256
#define WARPFIT_CLUSTERED_THREADS_SM86 256 /* 100% occupancy */
#define WARPFIT_CLUSTERED_THREADS_SM100 256 /* 100% occupancy */
#define WARPFIT_CLUSTERED_THREADS_FOR(cc) (256)

/* dynamic */
/* A kernel with barriers or static shared memory may be written for one block size: check its source. */
#define WARPFIT_DYNAMIC_THREADS 256
#define WARPFIT_DYNAMIC_THREADS_SM86 256 /* 100% occupancy */
#define WARPFIT_DYNAMIC_THREADS_SM100 256 /* 100% occupancy */
#define WARPFIT_DYNAMIC_THREADS_FOR(cc) (256)

/* bounded */
/* A kernel with barriers or static shared memory may be written for one block size: check its source. */
#define WARPFIT_BOUNDED_THREADS 128
#define WARPFIT_BOUNDED_THREADS_SM86 128 /* 100% occupancy */
#define WARPFIT_BOUNDED_THREADS_SM100 128 /* 100% occupancy */
#define WARPFIT_BOUNDED_THREADS_FOR(cc) (128)

/* plain */
#define WARPFIT_PLAIN_THREADS 256
#define WARPFIT_PLAIN_THREADS_SM86 256 /* 100% occupancy */
#define WARPFIT_PLAIN_THREADS_SM100 256 /* 100% occupancy */
#define WARPFIT_PLAIN_THREADS_FOR(cc) (256)

/* every_field */
#define WARPFIT_EVERY_FIELD_THREADS 128
#define WARPFIT_EVERY_FIELD_THREADS_SM90 128 /* 50% occupancy */
#define WARPFIT_EVERY_FIELD_THREADS_FOR(cc) (128)

/* =tile<16, 16> */
#define WARPFIT_TILE_16_16_THREADS 128
#define WARPFIT_TILE_16_16_THREADS_SM86 128 /* 25% occupancy */
#define WARPFIT_TILE_16_16_THREADS_FOR(cc) (128)

/* tuned */
#define WARPFIT_TUNED_THREADS 256
#define WARPFIT_TUNED_THREADS_SM90 256 /* 100% occupancy */
#define WARPFIT_TUNED_THREADS_FOR(cc) (256)

/* tuned */
#define WARPFIT_TUNED_v2_THREADS 640
#define WARPFIT_TUNED_v2_THREADS_SM90 640 /* 93.8% occupancy, needs the shared memory opt-in */
#define WARPFIT_TUNED_v2_THREADS_FOR(cc) (640)

/* tuned */
#define WARPFIT_TUNED_v3_THREADS 128
#define WARPFIT_TUNED_v3_THREADS_SM90 128 /* 43.8% occupancy */
#define WARPFIT_TUNED_v3_THREADS_FOR(cc) (128)
