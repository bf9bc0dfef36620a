/* powers_of_ten.h: the powers of ten that an int64 holds. */
#ifndef POWERS_OF_TEN_H
#define POWERS_OF_TEN_H

#define TENFOLD_3(n) (n), (n) *10, (n) *100
#define TENFOLD_9(n) TENFOLD_3(n), TENFOLD_3((n) *1000), TENFOLD_3((n) *1000000)

static const int64 powers_of_ten[19] = {1, TENFOLD_9(INT64CONST(10)),
                                        TENFOLD_9(INT64CONST(10000000000))};

#endif
