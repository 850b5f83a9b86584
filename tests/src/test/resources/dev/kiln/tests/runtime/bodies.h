// The types of StructTest.
#pragma once
#define REAL float
typedef struct { REAL x, y; } Point;
typedef struct body { char alive; Point at; long id; int kind; } Body;
typedef global Body *Bodies;
