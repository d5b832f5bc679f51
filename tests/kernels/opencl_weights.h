#pragma once

#define SIDE 0.25f

#ifndef CENTRE
#define CENTRE 1
#endif
