#include "bodies.h"

kernel void move(Point step, global const struct body *from, const Bodies to) {
  int i = get_global_id(0);
  Body body = from[i];
  body.at.x += step.x;
  body.at.y += step.y;
  to[i] = body;
}

#define REVERSE(name, type) \
  kernel void name(local type *scratch, global type *all) { \
    int l = get_local_id(0); \
    scratch[l] = all[l]; \
    barrier(CLK_LOCAL_MEM_FENCE); \
    all[l] = scratch[3 - l]; \
  }
REVERSE(reverse, float4)

kernel void look(image2d_t picture, sampler_t lens,
#if WIDE
                 global long *out
#else
                 global int *out
#endif
) {
  out[0] = read_imagef(picture, lens, (float2)(0.5f, 0.5f)).x;
}

kernel void clear(global Point *points) { points[get_global_id(0)].x = 0; }

#if WIDE
typedef double real;
#else
typedef float real;
#endif
typedef struct { real x, y; } Pair;
kernel void erase(global Pair *floats, global Pair *doubles) {}
