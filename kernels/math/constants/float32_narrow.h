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
#define EXP_LIMIT ((real)0x1.48p+6)
#define EXP2_LIMIT ((real)0x1.d8p+6)
#define EXP_SATURATED ((real)0x1.b8p+6)
#define EXP_HALF_WAY ((real)0x1p+6)
#define COMPLEX_EXP_LIMIT ((real)0x1.9p+5)
#define TINY_ANGLE ((real)0x1p-40)
#define EXPM1_FLOOR ((real)-0x1.4p+4)
static const real SINH_POLY[] __attribute__((aligned(64))) = {
    0x1.555556p-3, 0x1.1110e8p-7, 0x1.a01d7p-13, 0x1.7642cap-19};
static const real COSH_POLY[] __attribute__((aligned(64))) = {
    0x1p-1, 0x1.55555ep-5, 0x1.6c0ddep-10, 0x1.a5cc54p-16};
#define LOG_OF_2_HI ((real)0x1.62e4p-1)
#define LOG_OF_2_LO ((real)0x1.7f7d1cp-20)
static const real LOG_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.1178p-3, 0x1.2698p-2, 0x1.7fbp-2, 0x1.e148p-2, 0x1.2696p-1, 0x1.62e4p-1, 0x1.62e4p-1, 0,
    0x1.d044fcp-20, -0x1.deecb2p-18, -0x1.7109fap-20, 0x1.4344e4p-19, 0x1.089a6ep-20,
    0x1.7f7d1cp-20, 0x1.7f7d1cp-20, 0x1p+0, 0x1.cp-1, 0x1.8p-1, 0x1.6p-1, 0x1.4p-1, 0x1.2p-1,
    0x1p-1, 0x1p-1};
static const real LOG_POLY[] __attribute__((aligned(64))) = {
    -0x1.000002p-1, 0x1.555558p-2, -0x1.fff10ap-3, 0x1.998d9cp-3, -0x1.5c906p-3, 0x1.2ac6fep-3};
#define LOG2_SLOPE ((real)0x1.715476p+0)
static const real LOG2_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.8a88p-3, 0x1.a9p-2, 0x1.14c6p-1, 0x1.5b2cp-1, 0x1.a9p-1, 0x1p+0, 0x1p+0, 0,
    0x1.80abfcp-19, -0x1.a39fbep-20, -0x1.3e032ep-18, 0x1.ed0cbap-20, -0x1.a39fbep-19, 0, 0, 0x1p+0,
    0x1.cp-1, 0x1.8p-1, 0x1.6p-1, 0x1.4p-1, 0x1.2p-1, 0x1p-1, 0x1p-1};
static const real LOG2_POLY[] __attribute__((aligned(64))) = {
    0x1.4b0a82p-26, -0x1.715478p-1, 0x1.ec70ap-2, -0x1.714b9ap-2, 0x1.276f68p-2, -0x1.f62eap-3,
    0x1.ae94p-3};
#define LOG10_OF_2_HI ((real)0x1.344p-2)
#define LOG10_OF_2_LO ((real)0x1.3509f8p-18)
#define LOG10_SLOPE ((real)0x1.bcb7b2p-2)
static const real LOG10_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.db2p-5, 0x1.ffcp-4, 0x1.4d4p-3, 0x1.a208p-3, 0x1.ffcp-3, 0x1.344p-2, 0x1.344p-2, 0,
    -0x1.c25132p-18, -0x1.ea21c4p-23, 0x1.fc13aep-18, 0x1.a84fbcp-19, -0x1.ea21c4p-22,
    0x1.3509f8p-18, 0x1.3509f8p-18, 0x1p+0, 0x1.cp-1, 0x1.8p-1, 0x1.6p-1, 0x1.4p-1, 0x1.2p-1,
    0x1p-1, 0x1p-1};
static const real LOG10_POLY[] __attribute__((aligned(64))) = {
    -0x1.5b0a3ap-27, -0x1.bcb7b4p-3, 0x1.287a78p-3, -0x1.bcabf8p-4, 0x1.63bc8cp-4, -0x1.2e883ap-4,
    0x1.035ebp-4};
#define POW_BITS 4
static const real POW_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.086p-4, 0x1.1178p-3, 0x1.5bf8p-3, 0x1.a94p-3, 0x1.2698p-2, 0x1.522cp-2, 0x1.7fbp-2,
    0x1.af54p-2, 0x1.e148p-2, 0x1.e148p-2, 0x1.0ae8p-1, 0x1.2696p-1, 0x1.2696p-1, 0x1.43dap-1,
    0x1.62e4p-1, 0, -0x1.9d2988p-18, 0x1.d044fcp-20, -0x1.fca55ep-18, -0x1.2c3752p-19,
    -0x1.deecb2p-18, -0x1.1f8c76p-18, -0x1.7109fap-20, -0x1.6adb74p-18, 0x1.4344e4p-19,
    0x1.4344e4p-19, -0x1.23a5f6p-18, 0x1.089a6ep-20, 0x1.089a6ep-20, -0x1.a0db88p-26,
    0x1.7f7d1cp-20, 0x1p+0, 0x1.ep-1, 0x1.cp-1, 0x1.bp-1, 0x1.ap-1, 0x1.8p-1, 0x1.7p-1, 0x1.6p-1,
    0x1.5p-1, 0x1.4p-1, 0x1.4p-1, 0x1.3p-1, 0x1.2p-1, 0x1.2p-1, 0x1.1p-1, 0x1p-1};
static const real POW_POLY[] __attribute__((aligned(64))) = {
    0x1.555546p-2, -0x1.fffeb2p-3, 0x1.9a603ep-3, -0x1.5983bep-3};
#define TRIG_LIMIT ((real)0x1p+17)
static const uint64_t INV_TURN_BITS[] __attribute__((aligned(64))) = {
    0x0, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410, 0x7f9458eaf7aef158,
    0x6dc91b8e909374b8, 0x1924bba82746487, 0x3f877ac72c4a69cf, 0xba208d7d4baed121,
    0x3a671c09ad17df90, 0x4e64758e60d4ce7d, 0x272117e2ef7e4a0e, 0xc7fe25fff7816603,
    0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d, 0xd3d18fd9a797fa8b, 0x5d49eeb1faf97c5e,
    0xcf41ce7de294a4ba, 0x9afed7ec47e35742, 0x1580cc11bf1edaea};
#define INV_STEP ((real)0x1.45f306p+1)
#define STEP_1 ((real)0x1.921fb6p-2)
#define STEP_2 ((real)-0x1.777a5cp-27)
#define STEP_3 ((real)-0x1.ee59dap-52)
static const real TRIG_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.87eba6p-2, 0x1.6a1b7ap-1, 0x1.d90ca8p-1, 0x1p+0, 0x1.d903f2p-1, 0x1.69f852p-1,
    0x1.87c196p-2, 0x1p+0, 0x1.d903f2p-1, 0x1.69f852p-1, 0x1.87c196p-2, 0, -0x1.87eba6p-2,
    -0x1.6a1b7ap-1, -0x1.d90ca8p-1, 0, 0x1.d3p-15, 0x1.8dcp-13, 0x1.eefp-14, 0, 0x1.d3p-15,
    0x1.8dcp-13, 0x1.eefp-14};
static const real SIN_POLY[] __attribute__((aligned(64))) = {
    -0x1.555542p-3, 0x1.10b1bap-7};
static const real COS_POLY[] __attribute__((aligned(64))) = {
    -0x1.ffffbcp-2, 0x1.54ae34p-5};
static const real TAN_POLY[] __attribute__((aligned(64))) = {
    0x1.555568p-2, 0x1.10fb2p-3, 0x1.c88748p-5};
#define HALF_PI_HI ((real)0x1.921fb4p+0)
#define HALF_PI_LO ((real)0x1.4442d2p-24)
static const real ASIN_POLY[] __attribute__((aligned(64))) = {
    0x1.5555bap-3, 0x1.33061p-4, 0x1.741ce8p-5, 0x1.8fb22ap-6, 0x1.569246p-5};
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
#define CBRT_SCALE ((real)0x1p+30)
#define CBRT_OFFSET ((real)0x1.5288c5b4p+30)
static const real CBRT_GUESS_POLY[] __attribute__((aligned(64))) = {
    0x1.555414p-2, 0x1.c719fcp-3, 0x1.658754p-3, 0x1.2a3c52p-3};
static const real CBRT_POLY[] __attribute__((aligned(64))) = {
    0x1.555558p-1, 0x1.1c71fep-1, 0x1.f9a068p-2, 0x1.cf00e2p-2, 0x1.b902d8p-2, 0x1.c089a6p-2};
#define ERF_SATURATED ((real)0x1.f8p+1)
#define ERF_DENSITY ((real)0x1.e6f80ap+0)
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
#define TANH_SATURATED ((real)0x1.28p+3)
#define TANH_COLUMNS 11
static const real TANH_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.7ffff2p-1, 0x1.7fffep+0, 0x1.3fffeap+1, 0x1.ffff4p+1, 0x1.7fdedcp+2, 0x1.03ae5ap+3, 0, 0,
    0x1.453236p-1, 0x1.cf6f8cp-1, 0x1.f9258p-1, 0x1.ffa816p-1, 0x1.fffe62p-1, 0x1.fffffap-1, 0,
    0x1p+0, 0x1.3173bcp-1, 0x1.7216a6p-3, 0x1.b3b076p-6, 0x1.5f89ccp-10, 0x1.9dff5ap-16,
    0x1.800012p-22, 0, -0x1.2f7af8p-31, 0x1.2c12f2p-26, -0x1.562954p-25, 0x1.2d5c58p-28,
    -0x1.e90c16p-26, -0x1.6d88b6p-31, -0x1.b9f2d6p-36, 0, 0x1.47d04ap-23, -0x1.8403ep-2,
    -0x1.4efc14p-3, -0x1.addb3ap-6, -0x1.5f4ccp-10, -0x1.9dfd14p-16, -0x1.7fff2ap-22, 0,
    -0x1.55572cp-2, 0x1.567f76p-5, 0x1.67b46ep-4, 0x1.16de98p-6, 0x1.d3f922p-11, 0x1.1422d4p-16,
    0x1.00487ep-22, 0, 0x1.06b434p-13, 0x1.989dc8p-4, -0x1.9913c6p-6, -0x1.07bb8ap-7,
    -0x1.d29c82p-12, -0x1.140cf6p-17, -0x1.0016f8p-23, 0, 0x1.0ec23ap-3, -0x1.063bb4p-4,
    -0x1.608a3p-9, 0x1.76f876p-9, 0x1.705bf6p-13, 0x1.b54a6p-19, 0x1.933608p-25, 0, 0x1.7589d6p-8,
    -0x1.36dc86p-10, 0x1.d3e356p-8, -0x1.77ca3ap-11, -0x1.e77404p-15, -0x1.246494p-20,
    -0x1.0edfc2p-26, 0, -0x1.21e00ep-4, 0x1.5db75ep-6, -0x1.f48d18p-9, 0x1.00054cp-14,
    0x1.2fe6fap-16, 0x1.7c7a08p-22, 0x1.6cdcd4p-28, 0, 0x1.ca1822p-6, -0x1.1b61ccp-7,
    0x1.a3cfcap-11, 0x1.438bdcp-15, -0x1.19ba9cp-18, -0x1.74a6c8p-24, -0x1.5eff6ep-30, 0};
