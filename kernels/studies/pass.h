/* The buffers of one pass over a batch: where a case's inputs come from and where its results go. */

typedef struct {
    PS_GLOBAL const ps_job *job;
    PS_GLOBAL const double *table;
    PS_GLOBAL double *results;
#ifdef __OPENCL_VERSION__
#define PS_CRUISE(pass) cruise
#else
#define PS_CRUISE(pass) (pass).cruise
    ps_cruise *cruise; /* compiled for this CPU's vectors */
#endif
} ps_pass;

/* A batch has fewer than 2^31 cases, so most divisions fit the quick 32-bit instruction. */
PS_INLINE double read_input(ps_pass pass, PS_GLOBAL const ps_source *source, ps_int index)
{
    if (source->count == 1)
        return pass.table[source->offset];
    ps_int number = index + source->skip;
    unsigned place = (number | source->stride) >> 32 ? number / source->stride
                                                     : (unsigned)number / (unsigned)source->stride;
    return pass.table[source->offset + place % (unsigned)source->count];
}

PS_INLINE bool is_recorded(ps_pass pass, int slot)
{
    return pass.job->output[slot] >= 0;
}

/* Devices differ in the bits of a NaN that they make, and a zero's sign depends on work that was skipped. */
PS_INLINE void put(ps_pass pass, int slot, ps_int element, double value)
{
    if (is_recorded(pass, slot))
        pass.results[pass.job->output[slot] + element] = ps_is_nan(value) ? PS_NAN : value + 0.0;
}

/* Fills elements `from` onward of a case's row. */
PS_INLINE void put_rest(ps_pass pass, int slot, ps_int number, ps_int row_length, ps_int from, double value)
{
    if (is_recorded(pass, slot))
        for (ps_int i = from; i < row_length; i++)
            put(pass, slot, number * row_length + i, value);
}

PS_INLINE PS_GLOBAL double *reference_note(ps_pass pass, ps_int physical, ps_int row)
{
    return pass.results + pass.job->notes + row * pass.job->physical_count + physical;
}
