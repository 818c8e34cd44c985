/* Written by generate.py. Do not edit. */
#include "vector/vector.h"
#if SINGLE
#define ROUNDER ((real)0x1.8p+23)
#define SIXTEENTHS ((real)0x1.8p+19)
#define MIN_NORMAL ((real)0x1p-126)
#define TOP_BINADE ((real)0x1p+127)
#define MAX_FINITE ((real)0x1.fffffep+127)
#define SMALL ((real)0x1p-80)
#define LARGE ((real)0x1p+80)
#define LN2_HI ((real)0x1.62ep-1)
#define LN2_LO ((real)0x1.0bfbe8p-15)
#define LOG_LN2_HI ((real)0x1.62e4p-1)
#define LOG_LN2_LO ((real)0x1.7f7d1cp-20)
#define INV_LN2 ((real)0x1.715476p+0)
#define INV_LN2_LO ((real)0x1.4ae0cp-26)
#define INV_LN10_HI ((real)0x1.bcb7b2p-2)
#define INV_LN10_LO ((real)-0x1.5b235ep-27)
#define HALF_PI_HI ((real)0x1.921fb4p+0)
#define HALF_PI_LO ((real)0x1.4442d2p-24)
static const real EXP_TABLE[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.fb5586p-1, 0x1.f72b84p-1, 0x1.f387a6p-1, 0x1.f06fep-1, 0x1.edea64p-1, 0x1.ebfdaep-1,
    0x1.eab07ep-1, 0x1.ea09e6p-1, 0x1.ea1148p-1, 0x1.eace54p-1, 0x1.ec4918p-1, 0x1.ee89fap-1,
    0x1.f199bep-1, 0x1.f5818ep-1, 0x1.fa4afap-1};
static const real EXP_TAIL[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.8d96d4p-25, -0x1.9c0c22p-27, 0x1.964902p-25, 0x1.125002p-25, 0x1.370be4p-25,
    -0x1.0a3552p-25, -0x1.00d8acp-27, 0x1.26055cp-26, -0x1.05cb44p-25, 0x1.67a1cap-28,
    0x1.a3b5e4p-28, -0x1.f9c306p-27, -0x1.6961b4p-28, -0x1.a5217cp-28, 0x1.61428ep-28};
static const real EXP_POLY[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.00022ep-1, 0x1.55564ep-3};
static const real EXP2_POLY[] __attribute__((aligned(64))) = {
    0x1.62e43p-1, 0x1.ebfffap-3, 0x1.c6ace2p-5};
static const real EXPM1_POLY[] __attribute__((aligned(64))) = {
    0x1p-1, 0x1.555714p-3, 0x1.555636p-5};
#define EXP_LIMIT ((real)0x1.48p+6)
#define EXP2_LIMIT ((real)0x1.d8p+6)
#define EXP_SATURATED ((real)0x1.b8p+6)
#define EXP_HALF_WAY ((real)0x1p+6)
#define EXPM1_FLOOR ((real)-0x1.4p+4)
#define TANH_SATURATED ((real)0x1.4p+3)
static const real SINH_POLY[] __attribute__((aligned(64))) = {
    0x1.555556p-3, 0x1.1110e8p-7, 0x1.a01d7p-13, 0x1.7642cap-19};
static const real COSH_POLY[] __attribute__((aligned(64))) = {
    0x1p-1, 0x1.55555ep-5, 0x1.6c0ddep-10, 0x1.a5cc54p-16};
static const real LOG_INVERSE[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.ep-1, 0x1.cp-1, 0x1.bp-1, 0x1.ap-1, 0x1.8p-1, 0x1.7p-1, 0x1.6p-1, 0x1.5p-1,
    0x1.4p-1, 0x1.4p-1, 0x1.3p-1, 0x1.2p-1, 0x1.2p-1, 0x1.1p-1, 0x1.1p-1};
static const real LOG_HI[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.086p-4, 0x1.1178p-3, 0x1.5bf8p-3, 0x1.a94p-3, 0x1.2698p-2, 0x1.522cp-2, 0x1.7fbp-2,
    0x1.af54p-2, 0x1.e148p-2, 0x1.e148p-2, 0x1.0ae8p-1, 0x1.2696p-1, 0x1.2696p-1, 0x1.43dap-1,
    0x1.43dap-1};
static const real LOG_LO[] __attribute__((aligned(64))) = {
    0x0p+0, -0x1.9d2988p-18, 0x1.d044fcp-20, -0x1.fca55ep-18, -0x1.2c3752p-19, -0x1.deecb2p-18,
    -0x1.1f8c76p-18, -0x1.7109fap-20, -0x1.6adb74p-18, 0x1.4344e4p-19, 0x1.4344e4p-19,
    -0x1.23a5f6p-18, 0x1.089a6ep-20, 0x1.089a6ep-20, -0x1.a0db88p-26, -0x1.a0db88p-26};
static const real LOG_POLY[] __attribute__((aligned(64))) = {
    -0x1.fffff2p-2, 0x1.555598p-2, -0x1.006c4ep-2, 0x1.9860b2p-3};
#define POW_INDEX_BITS 4
static const real POW_INVERSE[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.ep-1, 0x1.cp-1, 0x1.bp-1, 0x1.ap-1, 0x1.8p-1, 0x1.7p-1, 0x1.6p-1, 0x1.5p-1,
    0x1.4p-1, 0x1.4p-1, 0x1.3p-1, 0x1.2p-1, 0x1.2p-1, 0x1.1p-1, 0x1.1p-1};
static const real POW_HI[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.086p-4, 0x1.1178p-3, 0x1.5bf8p-3, 0x1.a94p-3, 0x1.2698p-2, 0x1.522cp-2, 0x1.7fbp-2,
    0x1.af54p-2, 0x1.e148p-2, 0x1.e148p-2, 0x1.0ae8p-1, 0x1.2696p-1, 0x1.2696p-1, 0x1.43dap-1,
    0x1.43dap-1};
static const real POW_LO[] __attribute__((aligned(64))) = {
    0x0p+0, -0x1.9d2988p-18, 0x1.d044fcp-20, -0x1.fca55ep-18, -0x1.2c3752p-19, -0x1.deecb2p-18,
    -0x1.1f8c76p-18, -0x1.7109fap-20, -0x1.6adb74p-18, 0x1.4344e4p-19, 0x1.4344e4p-19,
    -0x1.23a5f6p-18, 0x1.089a6ep-20, 0x1.089a6ep-20, -0x1.a0db88p-26, -0x1.a0db88p-26};
static const real POW_POLY[] __attribute__((aligned(64))) = {
    0x1.555546p-2, -0x1.000046p-2, 0x1.9a634p-3, -0x1.542e7ap-3};
#define TRIG_LIMIT ((real)0x1p+17)
static const uint64_t INV_TURN_BITS[] __attribute__((aligned(64))) = {
    0x0, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410, 0x7f9458eaf7aef158,
    0x6dc91b8e909374b8, 0x1924bba82746487, 0x3f877ac72c4a69cf, 0xba208d7d4baed121,
    0x3a671c09ad17df90, 0x4e64758e60d4ce7d, 0x272117e2ef7e4a0e, 0xc7fe25fff7816603,
    0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d, 0xd3d18fd9a797fa8b, 0x5d49eeb1faf97c5e,
    0xcf41ce7de294a4ba, 0x9afed7ec47e35742, 0x1580cc11bf1edaea};
#define INV_STEP ((real)0x1.45f306p+2)
#define STEP_1 ((real)0x1.921fb6p-3)
#define STEP_2 ((real)-0x1.777a5cp-28)
#define STEP_3 ((real)-0x1.ee59dap-53)
static const real SIN_HI[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.8f8b84p-3, 0x1.87de2ap-2, 0x1.1c73b4p-1, 0x1.6a09e6p-1, 0x1.a9b662p-1,
    0x1.d906bcp-1, 0x1.f6297cp-1, 0x1p+0, 0x1.f6297cp-1, 0x1.d906bcp-1, 0x1.a9b662p-1,
    0x1.6a09e6p-1, 0x1.1c73b4p-1, 0x1.87de2ap-2, 0x1.8f8b84p-3};
static const real SIN_LO[] __attribute__((aligned(64))) = {
    0x0p+0, -0x1.cb2cfap-30, 0x1.abaa58p-28, -0x1.9465cep-27, 0x1.9fcef4p-27, 0x1.21d434p-26,
    0x1.e651a8p-26, 0x1.feeb96p-26, 0x0p+0, 0x1.feeb96p-26, 0x1.e651a8p-26, 0x1.21d434p-26,
    0x1.9fcef4p-27, -0x1.9465cep-27, 0x1.abaa58p-28, -0x1.cb2cfap-30};
static const real COS_HI[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.f6297cp-1, 0x1.d906bcp-1, 0x1.a9b662p-1, 0x1.6a09e6p-1, 0x1.1c73b4p-1,
    0x1.87de2ap-2, 0x1.8f8b84p-3, 0x0p+0, -0x1.8f8b84p-3, -0x1.87de2ap-2, -0x1.1c73b4p-1,
    -0x1.6a09e6p-1, -0x1.a9b662p-1, -0x1.d906bcp-1, -0x1.f6297cp-1};
static const real COS_LO[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.feeb96p-26, 0x1.e651a8p-26, 0x1.21d434p-26, 0x1.9fcef4p-27, -0x1.9465cep-27,
    0x1.abaa58p-28, -0x1.cb2cfap-30, 0x0p+0, 0x1.cb2cfap-30, -0x1.abaa58p-28, 0x1.9465cep-27,
    -0x1.9fcef4p-27, -0x1.21d434p-26, -0x1.e651a8p-26, -0x1.feeb96p-26};
static const real TAN_LEAN[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.ff4a64p-28, 0x1.5d5046p-28, 0x1.49247cp-26, 0x0p+0, -0x1.49247cp-26,
    -0x1.5d5046p-28, -0x1.ff4a64p-28, 0x0p+0, 0x1.ff4a64p-28, 0x1.5d5046p-28, 0x1.49247cp-26,
    0x0p+0, -0x1.49247cp-26, -0x1.5d5046p-28, -0x1.ff4a64p-28};
static const real SIN_POLY[] __attribute__((aligned(64))) = {
    -0x1.555554p-3, 0x1.10f718p-7};
static const real COS_POLY[] __attribute__((aligned(64))) = {
    -0x1.fffffap-2, 0x1.5523eep-5};
static const real TAN_POLY[] __attribute__((aligned(64))) = {
    0x1.555476p-2, 0x1.12eb26p-3};
static const real ATAN_HI[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.ff558p-5, 0x1.fd5bcp-4, 0x1.7b97cp-3, 0x1.f5b76p-3, 0x1.36277p-2, 0x1.6f619p-2,
    0x1.a64efp-2, 0x1.dac67p-2, 0x1.0657e8p-1, 0x1.1e00b8p-1, 0x1.345fp-1, 0x1.4978f8p-1,
    0x1.5d5898p-1, 0x1.700a8p-1, 0x1.819d08p-1};
static const real ATAN_LO[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.db967ep-24, -0x1.6553dp-24, -0x1.68634ap-24, -0x1.b4dfc8p-29, 0x1.b83f5ep-25,
    0x1.07937cp-24, -0x1.e19eep-25, 0x1.586ed4p-28, 0x1.4db30cp-25, 0x1.5ef7f6p-24, 0x1.cce37cp-25,
    0x1.1934f8p-24, 0x1.c5a6c6p-27, -0x1.d43dcep-24, 0x1.b8ac52p-24};
static const real ATAN_POLY[] __attribute__((aligned(64))) = {
    -0x1.55555p-2, 0x1.99255cp-3};
static const real ASIN_POLY[] __attribute__((aligned(64))) = {
    0x1.5555bap-3, 0x1.33061p-4, 0x1.741ce8p-5, 0x1.8fb22ap-6, 0x1.569246p-5};
#define ERF_WIDTH ((real)0x1.1p-2)
#define ERF_INV_WIDTH ((real)0x1.e1e1e2p+1)
#define ERF_SATURATED ((real)0x1.06a666p+2)
#define ERF_ROWS 9
static const real ERF_TABLE[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.2bd9dcp-2, 0x1.1855a6p-1, 0x1.7b0058p-1, 0x1.bbef1p-1, 0x1.e11a3ep-1, 0x1.f39bc2p-1,
    0x1.fb9f6p-1, 0x1.fea422p-1, 0x1.ffa14ap-1, 0x1.ffe96ap-1, 0x1.fffb4ap-1, 0x1.ffff24p-1,
    0x1.ffffdep-1, 0x1.fffffcp-1, 0x1p+0, 0x1.20dd76p+0, 0x1.0d2fa6p+0, 0x1.b3aafcp-1,
    0x1.32281ep-1, 0x1.75a91ap-2, 0x1.8c0732p-3, 0x1.6c7e64p-4, 0x1.2351c2p-5, 0x1.94624ep-7,
    0x1.e77448p-9, 0x1.fe41cep-11, 0x1.cfd4a6p-13, 0x1.6e2368p-15, 0x1.f5f7d8p-18, 0x1.2acee2p-20,
    0x1.34ecf8p-23, 0x0p+0, -0x1.e45e7cp-27, -0x1.54abe8p-32, -0x1.ce9ef8p-27, -0x1.07fb58p-27,
    0x1.19fa94p-26, 0x1.0b9056p-27, -0x1.719394p-26, -0x1.ca732ap-27, -0x1.6f589ep-26,
    0x1.e2813p-27, 0x1.085a9p-28, 0x1.b51236p-28, -0x1.f4b12p-26, -0x1.b6e782p-26, -0x1.2d2c06p-26,
    -0x1.f71174p-25, -0x1.f6974ap-26, 0x1.d49844p-26, 0x1.228122p-26, 0x1.007ef8p-26,
    0x1.3f3402p-28, -0x1.c0209cp-33, -0x1.627a34p-30, -0x1.f3519ep-31, 0x1.ed8eacp-33,
    0x1.b446bcp-32, 0x1.3817a2p-32, 0x1.1bcad2p-33, 0x1.81fe8ap-35, 0x1.9e2e26p-37, 0x1.677d52p-39,
    -0x1.48af9p-25, -0x1.1e029ap-2, -0x1.cee5acp-2, -0x1.e7eff2p-2, -0x1.8d03aep-2, -0x1.06fcc8p-2,
    -0x1.2274b8p-3, -0x1.0ed602p-4, -0x1.ada872p-6, -0x1.23547ep-7, -0x1.52d7b2p-9, -0x1.52d05cp-11,
    -0x1.23c448p-13, -0x1.b15734p-16, -0x1.15cca4p-18, -0x1.33b8acp-21, -0x1.812664p-2,
    -0x1.34435cp-2, -0x1.fa04cep-4, 0x1.b8dafcp-5, 0x1.3952aep-3, 0x1.4db284p-3, 0x1.efba44p-4,
    0x1.1f2d1cp-4, 0x1.0ea588p-5, 0x1.a7af3ap-7, 0x1.16be78p-8, 0x1.36a156p-10, 0x1.26af44p-12,
    0x1.ddb5dap-15, 0x1.4bb9c2p-17, 0x1.8b81e8p-20, -0x1.c7ef34p-14, 0x1.108698p-3, 0x1.77cbd8p-3,
    0x1.1961eep-3, 0x1.88ec14p-5, -0x1.7223acp-6, -0x1.92c886p-5, -0x1.61688cp-5, -0x1.afe72ap-6,
    -0x1.995594p-7, -0x1.39bff8p-8, -0x1.8d609ep-10, -0x1.a515fp-12, -0x1.785cf2p-14,
    -0x1.1d552p-16, -0x1.707514p-19, 0x1.d4a8dap-4, 0x1.3622fcp-4, -0x1.bb90d8p-10, -0x1.e63d12p-5,
    -0x1.0de6d6p-4, -0x1.2e06e6p-5, -0x1.51562ap-8, 0x1.6502e6p-7, 0x1.978e52p-7, 0x1.088086p-7,
    0x1.f63816p-9, 0x1.771c5ep-10, 0x1.c778ep-12, 0x1.c9ad22p-14, 0x1.80d6f8p-16, 0x1.10d0bep-18,
    -0x1.5bdb76p-7, -0x1.538f6ap-5, -0x1.8b86e6p-5, -0x1.55c4fap-6, 0x1.53cd4cp-7, 0x1.6b7594p-6,
    0x1.01e114p-6, 0x1.354148p-8, -0x1.d1aeb2p-10, -0x1.935842p-9, -0x1.12dcd6p-9, -0x1.00eaaap-10,
    -0x1.6fc40ap-12, -0x1.a5b1d2p-14, -0x1.8c22d4p-16, -0x1.35394ep-18};
#else
#define ROUNDER ((real)0x1.8p+52)
#define SIXTEENTHS ((real)0x1.8p+48)
#define MIN_NORMAL ((real)0x1p-1022)
#define TOP_BINADE ((real)0x1p+1023)
#define MAX_FINITE ((real)0x1.fffffffffffffp+1023)
#define SMALL ((real)0x1p-800)
#define LARGE ((real)0x1p+800)
#define LN2_HI ((real)0x1.62e42fefap-1)
#define LN2_LO ((real)0x1.cf79abc9e3b3ap-40)
#define LOG_LN2_HI ((real)0x1.62e42fefa38p-1)
#define LOG_LN2_LO ((real)0x1.ef35793c7673p-45)
#define INV_LN2 ((real)0x1.71547652b82fep+0)
#define INV_LN2_LO ((real)0x1.777d0ffda0d24p-56)
#define INV_LN10_HI ((real)0x1.bcb7b1526e50ep-2)
#define INV_LN10_LO ((real)0x1.95355baaafad3p-57)
#define HALF_PI_HI ((real)0x1.921fb54442d18p+0)
#define HALF_PI_LO ((real)0x1.1a62633145c07p-54)
static const real EXP_TABLE[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.fb5586cf9890fp-1, 0x1.f72b83c7d517bp-1, 0x1.f387a6e756238p-1, 0x1.f06fe0a31b715p-1,
    0x1.edea64c123422p-1, 0x1.ebfdad5362a27p-1, 0x1.eab07dd485429p-1, 0x1.ea09e667f3bcdp-1,
    0x1.ea11473eb0187p-1, 0x1.eace5422aa0dbp-1, 0x1.ec49182a3f09p-1, 0x1.ee89f995ad3adp-1,
    0x1.f199bdd85529cp-1, 0x1.f5818dcfba487p-1, 0x1.fa4afa2a490dap-1};
static const real EXP_TAIL[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.79aa65d837b6cp-54, -0x1.01b15eaa59348p-55, 0x1.68efde3a8a894p-54,
    0x1.34d754db0abb6p-55, 0x1.59f48a72a4c6dp-55, 0x1.690cebb7aafbp-56, 0x1.063e1e21c5409p-54,
    -0x1.3b3efbf5e2229p-54, -0x1.b32dcb94da51dp-56, 0x1.db72fc1f0eab4p-55, 0x1.1affc2b91ce27p-56,
    0x1.c1a7792cb3387p-55, 0x1.36eae30af0cb3p-56, 0x1.4a385a63d07a7p-56, -0x1.ff7128fd391f1p-55};
static const real EXP_POLY[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.fffffffffff76p-2, 0x1.555555548372dp-3, 0x1.5555555bf61afp-5, 0x1.111242f6d32f1p-7,
    0x1.6c12d28b4d43ep-10};
static const real EXP2_POLY[] __attribute__((aligned(64))) = {
    0x1.62e42fefa39fdp-1, 0x1.ebfbdff82c55ep-3, 0x1.c6b08d6e8cd5p-5, 0x1.3b2ab6fdb6091p-7,
    0x1.5d89bd5cd2506p-10, 0x1.430860cae2d28p-13};
static const real EXPM1_POLY[] __attribute__((aligned(64))) = {
    0x1.0000000000003p-1, 0x1.5555555555551p-3, 0x1.555555549e08fp-5, 0x1.1111111153952p-7,
    0x1.6c182c6b90fa4p-10, 0x1.a01a6ca1a30bbp-13};
#define EXP_LIMIT ((real)0x1.5ep+9)
#define EXP2_LIMIT ((real)0x1.f9p+9)
#define EXP_SATURATED ((real)0x1.7cp+9)
#define EXP_HALF_WAY ((real)0x1p+9)
#define EXPM1_FLOOR ((real)-0x1.4p+5)
#define TANH_SATURATED ((real)0x1.4p+4)
static const real SINH_POLY[] __attribute__((aligned(64))) = {
    0x1.5555555555556p-3, 0x1.111111111103dp-7, 0x1.a01a01a031fe9p-13, 0x1.71de3a3ff40b2p-19,
    0x1.ae646b9dc186bp-26, 0x1.6118c0293bdcp-33, 0x1.b53818fee2697p-41};
static const real COSH_POLY[] __attribute__((aligned(64))) = {
    0x1p-1, 0x1.555555555555p-5, 0x1.6c16c16c17c56p-10, 0x1.a01a019dcb6c9p-16,
    0x1.27e4fe0952478p-22, 0x1.1eea8bb9585ffp-29, 0x1.9729226d54805p-37};
static const real LOG_INVERSE[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.ep-1, 0x1.cp-1, 0x1.bp-1, 0x1.ap-1, 0x1.8p-1, 0x1.7p-1, 0x1.6p-1, 0x1.5p-1,
    0x1.4p-1, 0x1.4p-1, 0x1.3p-1, 0x1.2p-1, 0x1.2p-1, 0x1.1p-1, 0x1.1p-1};
static const real LOG_HI[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.08598b59e4p-4, 0x1.1178e8227ep-3, 0x1.5bf406b544p-3, 0x1.a93ed3c8aep-3,
    0x1.269621134ep-2, 0x1.522ae0738ap-2, 0x1.7fafa3bd81p-2, 0x1.af5295248dp-2, 0x1.e148a1a272p-2,
    0x1.e148a1a272p-2, 0x1.0ae76e2d058p-1, 0x1.269621134d8p-1, 0x1.269621134d8p-1,
    0x1.43d9ff2f92p-1, 0x1.43d9ff2f92p-1};
static const real LOG_LO[] __attribute__((aligned(64))) = {
    0x0p+0, -0x1.7e5dd7009902cp-46, 0x1.1ef78ce2d07f2p-45, -0x1.27023eb68981cp-46,
    -0x1.8724350562169p-45, -0x1.1b61f10522625p-44, 0x1.ebe708164c759p-45, 0x1.46fb79bf6d4cbp-44,
    -0x1.17cc552774458p-45, 0x1.b36537e3375b2p-44, 0x1.b36537e3375b2p-44, -0x1.82de51de06076p-44,
    0x1.c93c1df5bb3b6p-44, 0x1.c93c1df5bb3b6p-44, 0x1.e267b0b7efae1p-44, 0x1.e267b0b7efae1p-44};
static const real LOG_POLY[] __attribute__((aligned(64))) = {
    -0x1.ffffffffffff8p-2, 0x1.5555555554ed7p-2, -0x1.000000000f253p-2, 0x1.999999a933265p-3,
    -0x1.555554633844bp-3, 0x1.2491eb0f021abp-3, -0x1.0002aedeadb68p-3, 0x1.c8de7a92e9883p-4,
    -0x1.9537115844e32p-4};
#define POW_INDEX_BITS 5
static const real POW_INVERSE[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.fp-1, 0x1.ep-1, 0x1.d8p-1, 0x1.c8p-1, 0x1.b8p-1, 0x1.bp-1, 0x1.a8p-1, 0x1.98p-1,
    0x1.9p-1, 0x1.88p-1, 0x1.8p-1, 0x1.78p-1, 0x1.7p-1, 0x1.68p-1, 0x1.6p-1, 0x1.58p-1, 0x1.5p-1,
    0x1.48p-1, 0x1.4p-1, 0x1.38p-1, 0x1.38p-1, 0x1.3p-1, 0x1.28p-1, 0x1.28p-1, 0x1.2p-1, 0x1.18p-1,
    0x1.18p-1, 0x1.1p-1, 0x1.1p-1, 0x1.08p-1, 0x1.08p-1};
static const real POW_HI[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.0415d89e78p-5, 0x1.08598b59e4p-4, 0x1.4d3115d208p-4, 0x1.da72763844p-4,
    0x1.365fcb015ap-3, 0x1.5bf406b544p-3, 0x1.823c16551ap-3, 0x1.d1037f2656p-3, 0x1.f991c6cb3cp-3,
    0x1.1178e8227ep-2, 0x1.269621134ep-2, 0x1.3c25277333p-2, 0x1.522ae0738ap-2, 0x1.68ac83e9c7p-2,
    0x1.7fafa3bd81p-2, 0x1.973a343135p-2, 0x1.af5295248dp-2, 0x1.c7ff9c7455p-2, 0x1.e148a1a272p-2,
    0x1.fb358af7a5p-2, 0x1.fb358af7a5p-2, 0x1.0ae76e2d058p-1, 0x1.188ee40f24p-1, 0x1.188ee40f24p-1,
    0x1.269621134d8p-1, 0x1.35028ad9d9p-1, 0x1.35028ad9d9p-1, 0x1.43d9ff2f92p-1, 0x1.43d9ff2f92p-1,
    0x1.5322e268678p-1, 0x1.5322e268678p-1};
static const real POW_LO[] __attribute__((aligned(64))) = {
    0x0p+0, -0x1.dddc7f461c516p-44, -0x1.7e5dd7009902cp-46, -0x1.53a2582f4e1efp-48,
    0x1.a89401fa71733p-46, -0x1.fd3a0afb9691bp-44, -0x1.27023eb68981cp-46, 0x1.e0ddb9a631e83p-46,
    -0x1.84a7e75b6f6e4p-47, -0x1.90d04cd7cc834p-44, 0x1.1ef78ce2d07f2p-44, -0x1.1b61f10522625p-44,
    0x1.83b54b606bd5cp-46, 0x1.ebe708164c759p-45, -0x1.7af966c548a3p-44, 0x1.46fb79bf6d4cbp-44,
    0x1.ab73b16bf4984p-44, -0x1.17cc552774458p-45, 0x1.324911f56db29p-44, 0x1.b36537e3375b2p-44,
    -0x1.def40b87d36d9p-44, -0x1.def40b87d36d9p-44, -0x1.82de51de06076p-44, -0x1.accec41d52e6cp-44,
    -0x1.accec41d52e6cp-44, 0x1.c93c1df5bb3b6p-44, -0x1.bd1f01ab60655p-44, -0x1.bd1f01ab60655p-44,
    0x1.e267b0b7efae1p-44, 0x1.e267b0b7efae1p-44, 0x1.5ccc45d257531p-47, 0x1.5ccc45d257531p-47};
static const real POW_POLY[] __attribute__((aligned(64))) = {
    0x1.5555555555551p-2, -0x1.0000000000166p-2, 0x1.99999999c5975p-3, -0x1.5555554c6333ap-3,
    0x1.2492449b81a53p-3, -0x1.000088013ab92p-3, 0x1.c77e17dd8cf7bp-4, -0x1.94bb63576303cp-4};
#define TRIG_LIMIT ((real)0x1p+32)
static const uint64_t INV_TURN_BITS[] __attribute__((aligned(64))) = {
    0x0, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410, 0x7f9458eaf7aef158,
    0x6dc91b8e909374b8, 0x1924bba82746487, 0x3f877ac72c4a69cf, 0xba208d7d4baed121,
    0x3a671c09ad17df90, 0x4e64758e60d4ce7d, 0x272117e2ef7e4a0e, 0xc7fe25fff7816603,
    0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d, 0xd3d18fd9a797fa8b, 0x5d49eeb1faf97c5e,
    0xcf41ce7de294a4ba, 0x9afed7ec47e35742, 0x1580cc11bf1edaea};
#define INV_STEP ((real)0x1.45f306dc9c883p+2)
#define STEP_1 ((real)0x1.921fb54442d18p-3)
#define STEP_2 ((real)0x1.1a62633145c07p-57)
#define STEP_3 ((real)-0x1.f1976b7ed8fbcp-113)
static const real SIN_HI[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.8f8b83c69a60bp-3, 0x1.87de2a6aea963p-2, 0x1.1c73b39ae68c8p-1, 0x1.6a09e667f3bcdp-1,
    0x1.a9b66290ea1a3p-1, 0x1.d906bcf328d46p-1, 0x1.f6297cff75cbp-1, 0x1p+0, 0x1.f6297cff75cbp-1,
    0x1.d906bcf328d46p-1, 0x1.a9b66290ea1a3p-1, 0x1.6a09e667f3bcdp-1, 0x1.1c73b39ae68c8p-1,
    0x1.87de2a6aea963p-2, 0x1.8f8b83c69a60bp-3};
static const real SIN_LO[] __attribute__((aligned(64))) = {
    0x0p+0, -0x1.26d19b9ff8d82p-57, -0x1.72cedd3d5a61p-57, 0x1.b25dd267f66p-55,
    -0x1.bdd3413b26456p-55, 0x1.9f630e8b6dac8p-60, 0x1.457e610231ac2p-56, 0x1.562172a361fd3p-56,
    0x0p+0, 0x1.562172a361fd3p-56, 0x1.457e610231ac2p-56, 0x1.9f630e8b6dac8p-60,
    -0x1.bdd3413b26456p-55, 0x1.b25dd267f66p-55, -0x1.72cedd3d5a61p-57, -0x1.26d19b9ff8d82p-57};
static const real COS_HI[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.f6297cff75cbp-1, 0x1.d906bcf328d46p-1, 0x1.a9b66290ea1a3p-1, 0x1.6a09e667f3bcdp-1,
    0x1.1c73b39ae68c8p-1, 0x1.87de2a6aea963p-2, 0x1.8f8b83c69a60bp-3, 0x0p+0, -0x1.8f8b83c69a60bp-3,
    -0x1.87de2a6aea963p-2, -0x1.1c73b39ae68c8p-1, -0x1.6a09e667f3bcdp-1, -0x1.a9b66290ea1a3p-1,
    -0x1.d906bcf328d46p-1, -0x1.f6297cff75cbp-1};
static const real COS_LO[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.562172a361fd3p-56, 0x1.457e610231ac2p-56, 0x1.9f630e8b6dac8p-60,
    -0x1.bdd3413b26456p-55, 0x1.b25dd267f66p-55, -0x1.72cedd3d5a61p-57, -0x1.26d19b9ff8d82p-57,
    0x0p+0, 0x1.26d19b9ff8d82p-57, 0x1.72cedd3d5a61p-57, -0x1.b25dd267f66p-55,
    0x1.bdd3413b26456p-55, -0x1.9f630e8b6dac8p-60, -0x1.457e610231ac2p-56, -0x1.562172a361fd3p-56};
static const real TAN_LEAN[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.a6a58cd547c73p-57, 0x1.27da1e40346b9p-56, -0x1.61f3659bbdf6dp-55, 0x0p+0,
    0x1.61f3659bbdf6dp-55, -0x1.27da1e40346b9p-56, -0x1.a6a58cd547c73p-57, 0x0p+0,
    0x1.a6a58cd547c73p-57, 0x1.27da1e40346b9p-56, -0x1.61f3659bbdf6dp-55, 0x0p+0,
    0x1.61f3659bbdf6dp-55, -0x1.27da1e40346b9p-56, -0x1.a6a58cd547c73p-57};
static const real SIN_POLY[] __attribute__((aligned(64))) = {
    -0x1.5555555555555p-3, 0x1.111111110f5e8p-7, -0x1.a01a010a4e029p-13, 0x1.71cae17eb81e2p-19};
static const real COS_POLY[] __attribute__((aligned(64))) = {
    -0x1.ffffffffffffdp-2, 0x1.555555554f6e1p-5, -0x1.6c16c084f9ee7p-10, 0x1.9ffe29b35d48p-16};
static const real TAN_POLY[] __attribute__((aligned(64))) = {
    0x1.5555555555555p-2, 0x1.1111111111556p-3, 0x1.ba1ba1b7ab99ap-5, 0x1.664f4dd3430f1p-6,
    0x1.22683743e398ap-7, 0x1.dd91e1134813p-9};
static const real ATAN_HI[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.ff55bb72cfep-5, 0x1.fd5ba9aac2f6p-4, 0x1.7b97b4bce5bp-3, 0x1.f5b75f92c80ep-3,
    0x1.362773707ebc8p-2, 0x1.6f61941e4defp-2, 0x1.a64eec3cc24p-2, 0x1.dac670561bb5p-2,
    0x1.0657e94db30dp-1, 0x1.1e00babdefeb4p-1, 0x1.345f01cce37bcp-1, 0x1.4978fa3269eep-1,
    0x1.5d58987169b18p-1, 0x1.700a7c5784634p-1, 0x1.819d0b7158a4cp-1};
static const real ATAN_LO[] __attribute__((aligned(64))) = {
    0x0p+0, -0x1.639269b0da47ep-53, 0x1.b8cb225e627dp-53, 0x1.1347b0b4f881dp-54,
    -0x1.4ea9238610a08p-54, 0x1.e69c5abb498d2p-53, 0x1.1ce2a8c848b74p-55, -0x1.a49bd836a17p-53,
    -0x1.2ea406ee84d0fp-55, -0x1.d5b495f6349e6p-56, -0x1.928df287a668fp-58, -0x1.77ef7641c777fp-54,
    0x1.2483350fe548bp-53, 0x1.0028e4bc5e7cap-57, -0x1.8c34d25aadef6p-56, 0x1.90227758b11bap-54};
static const real ATAN_POLY[] __attribute__((aligned(64))) = {
    -0x1.55555555554d1p-2, 0x1.9999999734d41p-3, -0x1.24922de857d59p-3, 0x1.c6299431f7cdp-4};
static const real ASIN_POLY[] __attribute__((aligned(64))) = {
    0x1.5555555555401p-3, 0x1.3333333362becp-4, 0x1.6db6db49766cp-5, 0x1.f1c72a1f5de78p-6,
    0x1.6e8a23a7c950fp-6, 0x1.1c693c5c7c372p-6, 0x1.c72f846315e4bp-7, 0x1.8d8aacae76accp-7,
    0x1.b5ee65cedd1fdp-8, 0x1.394b853ea8daep-6, -0x1.ff7df02f174fcp-7, 0x1.0216d656d443cp-5};
#define ERF_WIDTH ((real)0x1.9p-2)
#define ERF_INV_WIDTH ((real)0x1.47ae147ae147bp+1)
#define ERF_SATURATED ((real)0x1.824p+2)
#define ERF_ROWS 17
static const real ERF_TABLE[] __attribute__((aligned(64))) = {
    0x0p+0, 0x1.ad68966569a87p-2, 0x1.762870f720c6fp-1, 0x1.ce1962c0e0d8bp-1, 0x1.f21c9f12f0677p-1,
    0x1.fd0f5317f582fp-1, 0x1.ff87b1913e853p-1, 0x1.fff18ebe2b0e1p-1, 0x1.fffeb3ebb267bp-1,
    0x1.ffffe9bf4098cp-1, 0x1.fffffee3cc32cp-1, 0x1.fffffff57632dp-1, 0x1.ffffffffb5be5p-1,
    0x1.fffffffffe7cp-1, 0x1.fffffffffffa2p-1, 0x1.fffffffffffffp-1, 0x1.20dd750429b6dp+0,
    0x1.eff8c4b1375dbp-1, 0x1.39ccc1b136d5ap-1, 0x1.24a55399ea239p-2, 0x1.92470a61b6965p-4,
    0x1.978ae8b55ce1bp-6, 0x1.30499b503957fp-8, 0x1.4ee1429bf7ccp-11, 0x1.0f9e1b4dd36dfp-14,
    0x1.44ba864670882p-18, 0x1.1e1e857adc568p-22, 0x1.7397c5a66e307p-27, 0x1.63ac6b4edc88ep-32,
    0x1.f5cc7718082bp-38, 0x1.04e15ecc7f3f6p-43, 0x1.8fd4e01891bf8p-50, 0x0p+0,
    -0x1.be1639a222546p-56, 0x1.118e4a5ebc4f7p-55, 0x1.18d462857e994p-55, -0x1.7f0027db8f532p-58,
    -0x1.c881dcc784da4p-55, -0x1.3ca9a26c9cf88p-56, -0x1.98343b52fef83p-57, 0x1.e47f7284cb007p-57,
    -0x1.4c9769ea23485p-55, 0x1.e4291828c29e7p-56, 0x1.933c08eb89c3dp-59, -0x1.729d68171784fp-56,
    -0x1.b5336a885f5b1p-57, 0x1.d07509a1d279ap-57, -0x1.a4702e8f34704p-58, 0x1.1ae3b708fcebcp-56,
    0x1.45ec783625a3ep-57, 0x1.12dcd65ecf5f9p-57, 0x1.2aa6adef264ap-57, 0x1.d58d4bc3baa23p-58,
    -0x1.761b306d731fep-63, -0x1.d7065f1c1bb6dp-63, 0x1.915ee8db504a7p-66, 0x1.e2af738a456dcp-67,
    -0x1.30af8f5f8552ep-70, -0x1.1513593211bb8p-70, -0x1.5348a00dbd706p-77, 0x1.5197d3eec2787p-75,
    0x1.c03129359168ep-78, 0x1.167cab72ffb56p-81, 0x1.9303eab325f9cp-86, -0x1.b6a969533a428p-66,
    -0x1.837a59aa73413p-2, -0x1.ea4feea4e5addp-2, -0x1.56f1bdf85e61bp-2, -0x1.3a47801c56a57p-3,
    -0x1.8dfda7411cb46p-5, -0x1.6496420203331p-7, -0x1.c9d7f9113cc8fp-10, -0x1.a8670aa99a5bdp-13,
    -0x1.1d67f003e8e7bp-16, -0x1.1769ce59fb2c3p-20, -0x1.8f2c0951c85c4p-25, -0x1.a0ce0dc06a793p-30,
    -0x1.3e864998c184cp-35, -0x1.64ac1f9b9814ap-41, -0x1.24d86a2205e71p-47, -0x1.812746b0379e7p-2,
    -0x1.cb7bf78e2dcc9p-3, 0x1.715e59534330fp-5, 0x1.54c0d66d7762bp-3, 0x1.0453f90d3bd2ep-3,
    0x1.c24b2053e3393p-5, 0x1.fa73d7eb1b74ap-7, 0x1.85661421616bfp-9, 0x1.a3737e2a2f1ccp-12,
    0x1.40ee07ac5046p-15, 0x1.5fe5d475610edp-19, 0x1.161fb53919efcp-23, 0x1.3e380dd74f24bp-28,
    0x1.085b86617de32p-33, 0x1.3fa83029d8078p-39, 0x1.19d11ff744d9ep-45, 0x1.605421f848f85p-49,
    0x1.5c0fc77611c07p-3, 0x1.22cdbdb4ccf24p-3, 0x1.cf82bac1af9ap-7, -0x1.8a7c6a239231ep-5,
    -0x1.33137b26e25c5p-5, -0x1.daa3005c2dba8p-7, -0x1.c812e602c3b8dp-9, -0x1.24544f02d2a2ep-11,
    -0x1.02488b68c9c0fp-14, -0x1.405da048762bbp-18, -0x1.1a2239f39992ap-22, -0x1.638bc4fb006ddp-27,
    -0x1.42569933946cp-32, -0x1.a62b7088e9b52p-38, -0x1.909da6bef18a3p-44, 0x1.ce2f21a03fe47p-4,
    0x1.4dd7b2cda625ep-5, -0x1.da50ae548e8abp-5, -0x1.cf38b99949a57p-5, -0x1.075c08802a897p-7,
    0x1.a342ba0e78e5p-7, 0x1.250942c311f71p-7, 0x1.7e02d8bc35225p-9, 0x1.2e7e763d3bcp-11,
    0x1.3b124fb17f19fp-14, 0x1.bfc96a92864f6p-18, 0x1.bb32ded214323p-22, 0x1.35753ad78f4bep-26,
    0x1.338c4993249fbp-31, 0x1.b5c6195ca4ecdp-37, 0x1.c055ddd8a3319p-43, 0x1.8f9a67463f634p-38,
    -0x1.9ebc1de81e5a2p-5, -0x1.75578f3e7813fp-6, 0x1.2c17270808c2fp-6, 0x1.16f9c9c146b48p-6,
    0x1.b4bbc50dc6699p-10, -0x1.997578c7eb36ep-9, -0x1.c522939e25959p-10, -0x1.da496e535c211p-12,
    -0x1.2c59503709d0ap-14, -0x1.f19ff5e43d1c4p-18, -0x1.17c6ef0b672fp-21, -0x1.b41f33cbf52e3p-26,
    -0x1.dd9c51a71473ep-31, -0x1.72de3222851e7p-36, -0x1.9b1eacfa8b8a9p-42, -0x1.b82ce33355ab1p-6,
    -0x1.099776efa876cp-8, 0x1.35331b58f3a6cp-6, 0x1.e06b843939432p-8, -0x1.74c2fca33371p-8,
    -0x1.04937e7e62928p-8, -0x1.3903dbd926d67p-15, 0x1.583413abb6578p-11, 0x1.176cf65c03b21p-12,
    0x1.c5586b361b129p-15, 0x1.c0c4db7c322a7p-18, 0x1.22b6eec37f097p-21, 0x1.fe694cdb0d2e4p-26,
    0x1.35de35b557e9cp-30, 0x1.07aeb74d3b005p-35, 0x1.3d7139cf7bb0fp-41, 0x1.b0bb4cd4a61fbp-30,
    0x1.70749126ac831p-7, 0x1.39c7edca20e2bp-10, -0x1.8df7ea4cc308fp-8, -0x1.760c52bb7c416p-10,
    0x1.9f5a1f8d643abp-10, 0x1.6a6d7e214e002p-11, -0x1.48c1acee089e1p-14, -0x1.d2ac6c810c754p-14,
    -0x1.0dba261a10d4ep-15, -0x1.4b9df7481430ep-18, -0x1.f8ad7a157339cp-22, -0x1.f8af00bda0414p-26,
    -0x1.5636ef8da01cap-30, -0x1.40c484167d9ep-35, -0x1.a4f47f7350998p-41, 0x1.565b95b7edb51p-8,
    -0x1.8a667f8afe5e2p-13, -0x1.fc37085cd445cp-9, 0x1.471eae2f48e4ep-13, 0x1.a3cdbdcb6760bp-10,
    0x1.665673379cce4p-14, -0x1.71ebcc528eb7dp-12, -0x1.4fa98dbc024p-14, 0x1.aafddda691fe6p-16,
    0x1.ea4b98e36eca7p-17, 0x1.9133d7a14f8a2p-19, 0x1.70d763b4528f7p-22, 0x1.aa777e6d1c6bep-26,
    0x1.45ee5c1a23c95p-30, 0x1.528f1b6ddfae3p-35, 0x1.e66b54d2de7edp-41, 0x1.ee6f643f69663p-25,
    -0x1.041631cd1bf07p-9, 0x1.9c21e5e88ffafp-12, 0x1.116a845d1b978p-10, -0x1.02c3682128cafp-12,
    -0x1.4a5ae81e4e18fp-12, 0x1.644c0f88ef7a6p-15, 0x1.e405a3275693dp-15, 0x1.03f2cab50e71bp-18,
    -0x1.31ddb61cb5a27p-18, -0x1.871005df723a5p-20, -0x1.c68142b937561p-23, -0x1.3617147a9acdap-26,
    -0x1.0e2f038eb41dap-30, -0x1.3944e21f889d4p-35, -0x1.ef2c7774efe17p-41, -0x1.c032918fda0ddp-11,
    0x1.67f95a902b38p-13, 0x1.2f5b010213f28p-11, -0x1.03b9affaa87ep-12, -0x1.92913f2a18896p-13,
    0x1.9a9101478eeb2p-14, 0x1.4c7e292cc4bf9p-15, -0x1.058fbd81571ebp-16, -0x1.ab405d3d2fec1p-18,
    0x1.186fb8082d6ccp-21, 0x1.24eb54c1b147ep-21, 0x1.d4be4aed782e4p-24, 0x1.84e6838ae6453p-27,
    0x1.8801d4b4940d3p-31, 0x1.ff9261696ea9ep-36, 0x1.bf0e345d5ac17p-41, -0x1.2703807f1b0dcp-20,
    0x1.2f7ea0c002fa9p-12, -0x1.1abf3f54abef5p-13, -0x1.cbe14cffeee7fp-14, 0x1.6e5d0fc646998p-14,
    0x1.0a371060fa6b1p-16, -0x1.6fa885b375f22p-16, -0x1.b7bf505fbb722p-20, 0x1.6e3f362f2e897p-19,
    0x1.9cf7d583da387p-22, -0x1.20be77013798fp-23, -0x1.8bf2dc4e50b74p-25, -0x1.a3d328df30ad9p-28,
    -0x1.f4040e3eb8046p-32, -0x1.73941b12c1a63p-36, -0x1.69dd72d6a0bdep-41, 0x1.0a0261d0bd149p-13,
    -0x1.54c0cd14d7c23p-15, -0x1.0efe006fa2569p-14, 0x1.c1e0ddc0af976p-15, 0x1.a911c8e137ea4p-18,
    -0x1.3408113fd155dp-16, 0x1.247eff89f6de7p-19, 0x1.83023a4387d36p-19, -0x1.a992eb08bcc39p-22,
    -0x1.2f89030186346p-22, 0x1.68d31576afe06p-29, 0x1.02df8166216abp-26, 0x1.88861c0d6415p-29,
    0x1.2091b945782bep-32, 0x1.f61e5ddb2df26p-37, 0x1.167c8cc5a7dbp-41, -0x1.012135c3da28dp-16,
    -0x1.27d618a6eeb9ap-15, 0x1.972f1a303955fp-16, 0x1.68243373762bap-18, -0x1.a61ac9cee6346p-17,
    0x1.95d9aacfb1d6dp-19, 0x1.1b0e8ada2f9bdp-19, -0x1.e133ade01bbf9p-21, -0x1.80f688906079fp-23,
    0x1.80f425d07d6e2p-24, 0x1.11c168a816bcap-26, -0x1.ac4785a3b2788p-29, -0x1.2a5fd7882f36cp-30,
    -0x1.18fd3f6955514p-33, -0x1.200e6a9c6f2ddp-37, -0x1.6a9f1fef91a6ap-42};
#endif
