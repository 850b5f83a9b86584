#ifdef USE_DOUBLE
typedef double real;
#else
typedef float real;
#endif
#define IN __global const
