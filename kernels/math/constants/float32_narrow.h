/* Written by generate.py. Do not edit. */
#define TABLE_BITS 3
#define ROUNDER ((real)0x1.8p+23)
#define TABLE_ROUNDER ((real)0x1.8p+20)
#define MIN_SUBNORMAL ((real)0x1p-149)
#define MIN_NORMAL ((real)0x1p-126)
#define TOP_BINADE ((real)0x1p+127)
#define MAX_FINITE ((real)0x1.fffffep+127)
#define SMALL ((real)0x1p-80)
#define LARGE ((real)0x1p+80)
#define ROOT_OF_LARGE ((real)0x1p+40)
#define LN2_HI ((real)0x1.62ep-1)
#define LN2_LO ((real)0x1.0bfbe8p-15)
#define INV_LN2 ((real)0x1.715476p+0)
static const real EXP_TABLE[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.f72b84p-1, 0x1.f06fep-1, 0x1.ebfdaep-1, 0x1.ea09e6p-1, 0x1.eace54p-1, 0x1.ee89fap-1,
    0x1.f5818ep-1, 0, -0x1.9c0c22p-27, 0x1.125002p-25, -0x1.0a3552p-25, 0x1.26055cp-26,
    0x1.67a1cap-28, -0x1.f9c306p-27, -0x1.a5217cp-28};
static const real EXP_POLY[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1p-1, 0x1.555ca6p-3, 0x1.5558a6p-5};
static const real EXP2_POLY[] __attribute__((aligned(64))) = {
    0x1.62e43p-1, 0x1.ebfbe2p-3, 0x1.c6b8e2p-5, 0x1.3b084ap-7};
static const real EXPM1_POLY[] __attribute__((aligned(64))) = {
    0x1p-1, 0x1.555c4ep-3, 0x1.5558d2p-5};
#define EXP_MODERATE ((real)0x1.08p+4)
#define EXP_NORMAL ((real)0x1.5dp+6)
#define EXP_LIMIT ((real)0x1.48p+6)
#define EXP2_LIMIT ((real)0x1.d8p+6)
#define EXP_SATURATED ((real)0x1.b8p+6)
#define EXP_HALF_WAY ((real)0x1p+6)
#define COMPLEX_EXP_LIMIT ((real)0x1.9p+5)
#define TINY_ANGLE ((real)0x1p-44)
#define ANGLE_LIFT ((real)0x1.cp+4)
#define EXPM1_FLOOR ((real)-0x1.4p+4)
static const real SINH_POLY[] __attribute__((aligned(64))) = {
    0x1.555556p-3, 0x1.1110e8p-7, 0x1.a01d7p-13, 0x1.7642cap-19};
#define LOG_OF_2_HI ((real)0x1.62e4p-1)
#define LOG_OF_2_LO ((real)0x1.7f7d1cp-20)
static const real LOG_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.1178p-3, 0x1.2698p-2, 0x1.7fbp-2, 0x1.e148p-2, 0x1.2696p-1, 0x1.62e4p-1, 0x1.62e4p-1,
    0x1p+0, 0x1.cp-1, 0x1.8p-1, 0x1.6p-1, 0x1.4p-1, 0x1.2p-1, 0x1p-1, 0x1p-1, 0, 0x1.d044fcp-20,
    -0x1.deecb2p-18, -0x1.7109fap-20, 0x1.4344e4p-19, 0x1.089a6ep-20, 0x1.7f7d1cp-20, 0x1.7f7d1cp-20};
static const real LOG_POLY[] __attribute__((aligned(64))) = {
    -0x1.000002p-1, 0x1.555558p-2, -0x1.fff10ap-3, 0x1.998d9cp-3, -0x1.5c906p-3, 0x1.2ac6fep-3};
#define LOG2_SLOPE ((real)0x1.715476p+0)
static const real LOG2_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.8a88p-3, 0x1.a9p-2, 0x1.14c6p-1, 0x1.5b2cp-1, 0x1.a9p-1, 0x1p+0, 0x1p+0, 0x1p+0,
    0x1.cp-1, 0x1.8p-1, 0x1.6p-1, 0x1.4p-1, 0x1.2p-1, 0x1p-1, 0x1p-1, 0, 0x1.80abfcp-19,
    -0x1.a39fbep-20, -0x1.3e032ep-18, 0x1.ed0cbap-20, -0x1.a39fbep-19, 0, 0};
static const real LOG2_POLY[] __attribute__((aligned(64))) = {
    0x1.4b0a82p-26, -0x1.715478p-1, 0x1.ec70ap-2, -0x1.714b9ap-2, 0x1.276f68p-2, -0x1.f62eap-3,
    0x1.ae94p-3};
#define LOG10_OF_2_HI ((real)0x1.344p-2)
#define LOG10_OF_2_LO ((real)0x1.3509f8p-18)
#define LOG10_SLOPE ((real)0x1.bcb7b2p-2)
static const real LOG10_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.db2p-5, 0x1.ffcp-4, 0x1.4d4p-3, 0x1.a208p-3, 0x1.ffcp-3, 0x1.344p-2, 0x1.344p-2, 0x1p+0,
    0x1.cp-1, 0x1.8p-1, 0x1.6p-1, 0x1.4p-1, 0x1.2p-1, 0x1p-1, 0x1p-1, 0, -0x1.c25132p-18,
    -0x1.ea21c4p-23, 0x1.fc13aep-18, 0x1.a84fbcp-19, -0x1.ea21c4p-22, 0x1.3509f8p-18, 0x1.3509f8p-18};
static const real LOG10_POLY[] __attribute__((aligned(64))) = {
    -0x1.5b0a3ap-27, -0x1.bcb7b4p-3, 0x1.287a78p-3, -0x1.bcabf8p-4, 0x1.63bc8cp-4, -0x1.2e883ap-4,
    0x1.035ebp-4};
#define INVERSE_BITS 20
#define POW_BITS 4
static const real POW_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.086p-4, 0x1.1178p-3, 0x1.5bf8p-3, 0x1.a94p-3, 0x1.2698p-2, 0x1.522cp-2, 0x1.7fbp-2,
    0x1.af54p-2, 0x1.e148p-2, 0x1.e148p-2, 0x1.0ae8p-1, 0x1.2696p-1, 0x1.2696p-1, 0x1.43dap-1,
    0x1.62e4p-1, 0x1p+0, 0x1.ep-1, 0x1.cp-1, 0x1.bp-1, 0x1.ap-1, 0x1.8p-1, 0x1.7p-1, 0x1.6p-1,
    0x1.5p-1, 0x1.4p-1, 0x1.4p-1, 0x1.3p-1, 0x1.2p-1, 0x1.2p-1, 0x1.1p-1, 0x1p-1, 0,
    -0x1.9d2988p-18, 0x1.d044fcp-20, -0x1.fca55ep-18, -0x1.2c3752p-19, -0x1.deecb2p-18,
    -0x1.1f8c76p-18, -0x1.7109fap-20, -0x1.6adb74p-18, 0x1.4344e4p-19, 0x1.4344e4p-19,
    -0x1.23a5f6p-18, 0x1.089a6ep-20, 0x1.089a6ep-20, -0x1.a0db88p-26, 0x1.7f7d1cp-20};
static const real POW_POLY[] __attribute__((aligned(64))) = {
    0x1.555546p-2, -0x1.fffeb2p-3, 0x1.9a603ep-3, -0x1.5983bep-3};
#define TRIG_LIMIT ((real)0x1p+17)
#define INV_QUARTER ((real)0x1.45f306p-1)
#define QUARTER_1 ((real)0x1.921fb4p+0)
#define QUARTER_2 ((real)0x1.4442d2p-24)
#define QUARTER_3 ((real)-0x1.ee59dap-50)
#define TURN_ROW_BITS 3
#define TURN_BITS 4
static const real TURN_TABLE[] __attribute__((aligned(64))) = {
    0x1p-24, 0x1.46p-17, 0x1.45f4p-9, -0x1.7419f4p-2, -0x1.9f248p-6, -0x1.f246c8p-2, 0x1.b9391p-2,
    0x1.391054p-2, 0x1.1054a8p-2, 0x1.529fcp-4, 0x1.4fe138p-3, -0x1.ec54p-7, 0x1.3abe9p-3,
    0x1.5f47d4p-2, -0x1.705658p-3, -0x1.59644p-5, -0x1.7419f4p-26, -0x1.9f248p-30, -0x1.f246c8p-26,
    0x1.b9391p-26, 0x1.391054p-26, 0x1.1054a8p-26, 0x1.529fcp-28, 0x1.4fe138p-27, -0x1.ec54p-31,
    0x1.3abe9p-27, 0x1.5f47d4p-26, -0x1.705658p-27, -0x1.59644p-29, 0x1.a6ee08p-27, -0x1.11f928p-27,
    -0x1.f924e8p-27, 0x1.b9391p-50, 0x1.391054p-50, 0x1.1054a8p-50, 0x1.529fcp-52, 0x1.4fe138p-51,
    -0x1.ec54p-55, 0x1.3abe9p-51, 0x1.5f47d4p-50, -0x1.705658p-51, -0x1.59644p-53, 0x1.a6ee08p-51,
    -0x1.11f928p-51, -0x1.f924e8p-51, -0x1.24eb5p-51, 0x1.8a5664p-50, -0x1.a99b1p-50, 0x1.529fcp-76,
    0x1.4fe138p-75, -0x1.ec54p-79, 0x1.3abe9p-75, 0x1.5f47d4p-74, -0x1.705658p-75, -0x1.59644p-77,
    0x1.a6ee08p-75, -0x1.11f928p-75, -0x1.f924e8p-75, -0x1.24eb5p-75, 0x1.8a5664p-74,
    -0x1.a99b1p-74, -0x1.9b0efp-74, 0x1.e21c8p-75, 0x1.0e4108p-74};
#define SINE_COLUMNS 3
static const real SINE_TABLE[] __attribute__((aligned(64))) = {
    0x1.555546p-3, -0x1.55554ap-5, 0x1.555546p-3, -0x1.55554ap-5, 0x1.555546p-3, -0x1.55554ap-5,
    0x1.555546p-3, -0x1.55554ap-5, -0x1.110762p-7, 0x1.6c0c1ap-10, -0x1.110762p-7, 0x1.6c0c1ap-10,
    -0x1.110762p-7, 0x1.6c0c1ap-10, -0x1.110762p-7, 0x1.6c0c1ap-10, 0x1.9947c2p-13, -0x1.99e11cp-16,
    0x1.9947c2p-13, -0x1.99e11cp-16, 0x1.9947c2p-13, -0x1.99e11cp-16, 0x1.9947c2p-13,
    -0x1.99e11cp-16};
#define TABLE_STEPS 4
static const real CIRCLE_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.889396p-2, 0x1.6a29e2p-1, 0x1.d918a2p-1, 0x1p+0, 0x1.d8e12p-1, 0x1.69e9e8p-1,
    0x1.8787b8p-2, 0x1p+0, 0x1.d8e12p-1, 0x1.69e9e8p-1, 0x1.8787b8p-2, 0, -0x1.889396p-2,
    -0x1.6a29e2p-1, -0x1.d918a2p-1, 0, 0x1.88ccp-11, 0x1.69e8p-12, 0x1.764p-12, 0, 0x1.88ccp-11,
    0x1.69e8p-12, 0x1.764p-12};
static const real TAN_TABLE[] __attribute__((aligned(64))) = {
    0, -0x1.a9064ep-2, -0x1p+0, -0x1.00866ap+0, -0x1p+0, -0x1.00866ap+0, -0x1p+0, -0x1.a9064ep-2,
    0x1p+0, 0x1.00866ap+0, 0x1p+0, 0x1.a9064ep-2, 0, -0x1.a9064ep-2, -0x1p+0, -0x1.00866ap+0};
static const real SIN_POLY[] __attribute__((aligned(64))) = {
    -0x1.555542p-3, 0x1.10b192p-7};
static const real COS_POLY[] __attribute__((aligned(64))) = {
    -0x1.ffffbcp-2, 0x1.54adeep-5};
static const real TAN_POLY[] __attribute__((aligned(64))) = {
    0x1.555568p-2, 0x1.10fb0ep-3, 0x1.c89084p-5};
#define HALF_PI_HI ((real)0x1.921fb4p+0)
#define HALF_PI_LO ((real)0x1.4442d2p-24)
static const real ASIN_POLY[] __attribute__((aligned(64))) = {
    0x1.5555bap-5, 0x1.33061p-8, 0x1.741ce8p-11, 0x1.8fb22ap-14, 0x1.569246p-15};
#define ATAN_ROW_BITS 1
#define ATAN_FIRST ((real)0x1p-2)
#define ATAN_LAST ((real)0x1.8p+1)
static const real ATAN_TABLE[] __attribute__((aligned(64))) = {
    0x1.333306p+1, 0x1.7fffc6p+2, 0, 0x1.b332eep-2, 0x1.3332cap-1, 0x1.b33192p-1, 0x1.333318p+0,
    0x1.b332f6p+0, 0x1.2d0eap+0, 0x1.67d88p+0, 0, 0x1.9b83cp-2, 0x1.14b19p-1, 0x1.68b28p-1,
    0x1.c08a98p-1, 0x1.0a0094p+0};
static const real ATAN_POLY[] __attribute__((aligned(64))) = {
    -0x1.55555p-2, 0x1.99956cp-3, -0x1.240902p-3, 0x1.b77ep-4, -0x1.091e7ap-4};
#define HYPOT_SCALE ((real)0x1p+100)
#define HYPOT_REACH ((real)0x1p+39)
#define CBRT_UNIT ((real)0x1p+24)
#define CBRT_SCALE ((real)0x1p-50)
#define CBRT_OFFSET ((real)0x1.5288c5b4p+30)
static const real CBRT_GUESS_POLY[] __attribute__((aligned(64))) = {
    0x1.55550cp-2, 0x1.c9d742p-3, 0x1.649cep-3};
static const real CBRT_POLY[] __attribute__((aligned(64))) = {
    0x1.555558p-1, 0x1.1c71fep-1, 0x1.f9a068p-2, 0x1.cf00e2p-2, 0x1.b902d8p-2, 0x1.c089a6p-2};
#define ERF_SATURATED ((real)0x1.f8p+1)
#define ERF_DENSITY ((real)0x1.e6f80ap+0)
#define ERF_BITS 3
#define ERF_COLUMNS 10
static const real ERF_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.0d28a4p-1, 0x1.0d28aap+0, 0x1.93bcfcp+0, 0x1.0d28a4p+1, 0x1.50726cp+1, 0x1.939a7ep+1,
    0x1.d3a012p+1, 0, 0x1.15e8e8p-1, 0x1.b9d5f6p-1, 0x1.f2d45cp-1, 0x1.fe7e7cp-1, 0x1.ffe59ap-1,
    0x1.fffeecp-1, 0x1.fffff8p-1, 0x1p+0, 0x1.b63b14p-1, 0x1.7e87dp-2, 0x1.80404ap-4, 0x1.bc2bep-7,
    0x1.27705ap-10, 0x1.c73a6p-15, 0x1.e4069ep-20, 0x1.06eba8p-3, 0x1.707da8p-26, -0x1.0650fap-29,
    0x1.be005ep-30, 0x1.688628p-31, 0x1.9c9b42p-34, -0x1.4f3ebcp-40, 0x1.179e12p-34, 0x1.804c92p-24,
    -0x1.ccc17ap-2, -0x1.923192p-2, -0x1.2f0082p-3, -0x1.d3002p-6, -0x1.84472ap-9, -0x1.66dd06p-13,
    -0x1.ba1feap-18, -0x1.8127d8p-2, -0x1.055a9cp-3, 0x1.34cd66p-3, 0x1.fd11fep-4, 0x1.2252c8p-5,
    0x1.3b932ep-8, 0x1.66341ap-12, 0x1.02efap-16, 0x1.2f629p-16, 0x1.77c274p-3, 0x1.a7699p-5,
    -0x1.8ec854p-5, -0x1.c6f72ap-6, -0x1.5e0f7ap-8, -0x1.f85ap-12, -0x1.b33e4p-16, 0x1.ce1c38p-4,
    -0x1.bceddep-13, -0x1.124594p-4, -0x1.af7a42p-8, 0x1.a0cf04p-7, 0x1.116dd8p-8, 0x1.08a35ep-11,
    0x1.1aa40ep-15, -0x1.c9b9bp-12, -0x1.86206cp-5, 0x1.25ae08p-7, 0x1.0a5bdap-6, -0x1.58936p-10,
    -0x1.236cbap-9, -0x1.b43cbp-12, -0x1.2bb9eep-15, -0x1.9cd9d8p-6, 0x1.a2e43ap-8, 0x1.a7d76ap-7,
    -0x1.6ee3eep-8, -0x1.1b19f4p-9, 0x1.592666p-11, 0x1.010becp-12, 0x1.9e894ap-16};
static const real ERF_SERIES_0[] __attribute__((aligned(64))) = {
    -0x1p+0, 0x1.555556p-1, -0x1.555556p-2, 0x1.111112p-3, -0x1.6c16c2p-5};
static const real ERF_SERIES_1[] __attribute__((aligned(64))) = {
    -0x1.555556p-2, 0x1p-1, -0x1.99999ap-2, 0x1.c71c72p-3};
static const real ERF_SERIES_2[] __attribute__((aligned(64))) = {
    0x1.99999ap-4, -0x1.555556p-3};
static const real ERF_SERIES_3[] __attribute__((aligned(64))) = {
    -0x1.861862p-6};
#define TANH_SATURATED ((real)0x1.28p+3)
#define TANH_DENSITY ((real)0x1.9eff2cp+1)
static const real TANH_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.d9c1dcp-2, 0x1.d9bedap-1, 0x1.8acb12p+0, 0x1.3bd672p+1, 0x1.d9c168p+1, 0x1.6344a2p+2,
    0x1.fe2804p+2, 0, 0x1.ba9e4cp-2, 0x1.74ef3ap-1, 0x1.d330f2p-1, 0x1.f8b074p-1, 0x1.ff604p-1,
    0x1.fffc0cp-1, 0x1.fffff8p-1};
static const real TANH_N[] __attribute__((aligned(64))) = {
    0x1.d88p+9, 0x1.a4p+6, 0x1p+0};
static const real TANH_M[] __attribute__((aligned(64))) = {
    0x1.3bp+8, 0x1.cp+3};
