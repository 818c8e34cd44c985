/* Written by generate.py. Do not edit. */
#define TABLE_BITS 4
#define ROUNDER ((real)0x1.8p+52)
#define TABLE_ROUNDER ((real)0x1.8p+48)
#define MIN_NORMAL ((real)0x1p-1022)
#define TOP_BINADE ((real)0x1p+1023)
#define MAX_FINITE ((real)0x1.fffffffffffffp+1023)
#define SMALL ((real)0x1p-800)
#define LARGE ((real)0x1p+800)
#define LN2_HI ((real)0x1.62e42fefcp-1)
#define LN2_LO ((real)-0x1.c610ca86c3899p-37)
#define INV_LN2 ((real)0x1.71547652b82fep+0)
static const real EXP_TABLE[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.fb5586cf9890fp-1, 0x1.f72b83c7d517bp-1, 0x1.f387a6e756238p-1, 0x1.f06fe0a31b715p-1,
    0x1.edea64c123422p-1, 0x1.ebfdad5362a27p-1, 0x1.eab07dd485429p-1, 0x1.ea09e667f3bcdp-1,
    0x1.ea11473eb0187p-1, 0x1.eace5422aa0dbp-1, 0x1.ec49182a3f09p-1, 0x1.ee89f995ad3adp-1,
    0x1.f199bdd85529cp-1, 0x1.f5818dcfba487p-1, 0x1.fa4afa2a490dap-1, 0, 0x1.79aa65d837b6cp-54,
    -0x1.01b15eaa59348p-55, 0x1.68efde3a8a894p-54, 0x1.34d754db0abb6p-55, 0x1.59f48a72a4c6dp-55,
    0x1.690cebb7aafbp-56, 0x1.063e1e21c5409p-54, -0x1.3b3efbf5e2229p-54, -0x1.b32dcb94da51dp-56,
    0x1.db72fc1f0eab4p-55, 0x1.1affc2b91ce27p-56, 0x1.c1a7792cb3387p-55, 0x1.36eae30af0cb3p-56,
    0x1.4a385a63d07a7p-56, -0x1.ff7128fd391f1p-55};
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
static const real SINH_POLY[] __attribute__((aligned(64))) = {
    0x1.5555555555556p-3, 0x1.111111111103dp-7, 0x1.a01a01a031fe9p-13, 0x1.71de3a3ff40b2p-19,
    0x1.ae646b9dc186bp-26, 0x1.6118c0293bdcp-33, 0x1.b53818fee2697p-41};
static const real COSH_POLY[] __attribute__((aligned(64))) = {
    0x1p-1, 0x1.555555555555p-5, 0x1.6c16c16c17c56p-10, 0x1.a01a019dcb6c9p-16,
    0x1.27e4fe0952478p-22, 0x1.1eea8bb9585ffp-29, 0x1.9729226d54805p-37};
#define LOG_OF_2_HI ((real)0x1.62e42fefa38p-1)
#define LOG_OF_2_LO ((real)0x1.ef35793c7673p-45)
static const real LOG_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.08598b59e4p-4, 0x1.1178e8227ep-3, 0x1.a93ed3c8aep-3, 0x1.f991c6cb3cp-3,
    0x1.269621134ep-2, 0x1.522ae0738ap-2, 0x1.7fafa3bd81p-2, 0x1.af5295248dp-2, 0x1.e148a1a272p-2,
    0x1.0ae76e2d058p-1, 0x1.0ae76e2d058p-1, 0x1.269621134d8p-1, 0x1.43d9ff2f92p-1,
    0x1.62e42fefa38p-1, 0x1.62e42fefa38p-1, 0, -0x1.7e5dd7009902cp-46, 0x1.1ef78ce2d07f2p-45,
    -0x1.8724350562169p-45, -0x1.90d04cd7cc834p-44, -0x1.1b61f10522625p-44, 0x1.ebe708164c759p-45,
    0x1.46fb79bf6d4cbp-44, -0x1.17cc552774458p-45, 0x1.b36537e3375b2p-44, -0x1.82de51de06076p-44,
    -0x1.82de51de06076p-44, 0x1.c93c1df5bb3b6p-44, 0x1.e267b0b7efae1p-44, 0x1.ef35793c7673p-45,
    0x1.ef35793c7673p-45, 0x1p+0, 0x1.ep-1, 0x1.cp-1, 0x1.ap-1, 0x1.9p-1, 0x1.8p-1, 0x1.7p-1,
    0x1.6p-1, 0x1.5p-1, 0x1.4p-1, 0x1.3p-1, 0x1.3p-1, 0x1.2p-1, 0x1.1p-1, 0x1p-1, 0x1p-1};
static const real LOG_POLY[] __attribute__((aligned(64))) = {
    -0x1.0000000000007p-1, 0x1.5555555555561p-2, -0x1.ffffffffdbf6ap-3, 0x1.9999999979e97p-3,
    -0x1.555556218da23p-3, 0x1.249249dc3e4cbp-3, -0x1.fffc54e1a5acfp-4, 0x1.c7191a8399befp-4,
    -0x1.9d46fd091d628p-4, 0x1.77bd4a09f2c92p-4};
#define LOG2_SLOPE ((real)0x1.71547652b82fep+0)
static const real LOG2_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.7d60496cfcp-4, 0x1.8a8980abfcp-3, 0x1.32bfee370fp-2, 0x1.6cb0f6865dp-2,
    0x1.a8ff971811p-2, 0x1.e7df5fe539p-2, 0x1.14c560fe688p-1, 0x1.37222bb7078p-1, 0x1.5b2c3da197p-1,
    0x1.810fa51bf68p-1, 0x1.810fa51bf68p-1, 0x1.a8ff9718108p-1, 0x1.d338120a6ep-1, 0x1p+0, 0x1p+0,
    0, -0x1.2ce6312ebb81dp-46, -0x1.66cccab240e9p-46, -0x1.979a5db68721dp-46,
    -0x1.c57f2495fb7fap-44, -0x1.6879fa00b120ap-44, -0x1.532c412ba94dbp-44, 0x1.7c407050799bfp-44,
    -0x1.c22d2cad415aep-44, 0x1.1d406db502403p-44, -0x1.0144751b3314fp-44, -0x1.0144751b3314fp-44,
    0x1.2f0c0bfe9dbecp-44, -0x1.3167ccc538261p-44, 0, 0, 0x1p+0, 0x1.ep-1, 0x1.cp-1, 0x1.ap-1,
    0x1.9p-1, 0x1.8p-1, 0x1.7p-1, 0x1.6p-1, 0x1.5p-1, 0x1.4p-1, 0x1.3p-1, 0x1.3p-1, 0x1.2p-1,
    0x1.1p-1, 0x1p-1, 0x1p-1};
static const real LOG2_POLY[] __attribute__((aligned(64))) = {
    0x1.77c962a970f2p-56, -0x1.71547652b8309p-1, 0x1.ec709dc3a040ep-2, -0x1.715476529d388p-2,
    0x1.2776c50ee2a64p-2, -0x1.ec709ef014f23p-3, 0x1.a61763b2ff99bp-3, -0x1.7151c9fbd46e2p-3,
    0x1.4848a795b89ffp-3, -0x1.2a20aa11791c2p-3, 0x1.0f0b665570354p-3};
#define LOG10_OF_2_HI ((real)0x1.34413509f8p-2)
#define LOG10_OF_2_LO ((real)-0x1.80433b83b532ap-44)
#define LOG10_SLOPE ((real)0x1.bcb7b1526e50ep-2)
static const real LOG10_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.cb38fccd9p-6, 0x1.db11ed7668p-5, 0x1.715d0ce368p-4, 0x1.b721cd1714p-4, 0x1.ffbfc2bbc8p-4,
    0x1.25ba8215bp-3, 0x1.4d43f8275ap-3, 0x1.76a45cbb7ep-3, 0x1.a209a84fbcp-3, 0x1.cfa8e765ccp-3,
    0x1.cfa8e765ccp-3, 0x1.ffbfc2bbc8p-3, 0x1.194b3bdef7p-2, 0x1.34413509f8p-2, 0x1.34413509f8p-2,
    0, -0x1.00925a535ae72p-44, 0x1.5fa196e1e0ddap-44, -0x1.41149840eaa65p-46, 0x1.7e295f660b9dap-44,
    -0x1.ff229f20ed3d2p-46, -0x1.007bf2d8bf07ap-44, 0x1.20ca9a2bcc728p-45, 0x1.bfb1de334b1cbp-45,
    0x1.fef311f12b358p-44, -0x1.2386ad8b819b8p-45, -0x1.2386ad8b819b8p-45, -0x1.ff229f20ed3d2p-45,
    -0x1.1881d6fbdee94p-44, -0x1.80433b83b532ap-44, -0x1.80433b83b532ap-44, 0x1p+0, 0x1.ep-1,
    0x1.cp-1, 0x1.ap-1, 0x1.9p-1, 0x1.8p-1, 0x1.7p-1, 0x1.6p-1, 0x1.5p-1, 0x1.4p-1, 0x1.3p-1,
    0x1.3p-1, 0x1.2p-1, 0x1.1p-1, 0x1p-1, 0x1p-1};
static const real LOG10_POLY[] __attribute__((aligned(64))) = {
    0x1.95634f1e71bd6p-57, -0x1.bcb7b1526e51bp-3, 0x1.287a7636f4368p-3, -0x1.bcb7b1524e3eap-4,
    0x1.63c627750a103p-4, -0x1.287a76eaa5f3ep-4, 0x1.fc3fa75246ea7p-5, -0x1.bcb47c22a9ce7p-5,
    0x1.8b4b0d68e0a66p-5, -0x1.66fa1337e0c59p-5, 0x1.465ca3603ccfdp-5};
#define POW_BITS 5
static const real POW_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.0415d89e78p-5, 0x1.08598b59e4p-4, 0x1.4d3115d208p-4, 0x1.da72763844p-4,
    0x1.365fcb015ap-3, 0x1.5bf406b544p-3, 0x1.823c16551ap-3, 0x1.d1037f2656p-3, 0x1.f991c6cb3cp-3,
    0x1.1178e8227ep-2, 0x1.269621134ep-2, 0x1.3c25277333p-2, 0x1.522ae0738ap-2, 0x1.68ac83e9c7p-2,
    0x1.7fafa3bd81p-2, 0x1.973a343135p-2, 0x1.af5295248dp-2, 0x1.c7ff9c7455p-2, 0x1.e148a1a272p-2,
    0x1.fb358af7a5p-2, 0x1.fb358af7a5p-2, 0x1.0ae76e2d058p-1, 0x1.188ee40f24p-1, 0x1.188ee40f24p-1,
    0x1.269621134d8p-1, 0x1.35028ad9d9p-1, 0x1.35028ad9d9p-1, 0x1.43d9ff2f92p-1, 0x1.43d9ff2f92p-1,
    0x1.5322e268678p-1, 0x1.62e42fefa38p-1, 0, -0x1.dddc7f461c516p-44, -0x1.7e5dd7009902cp-46,
    -0x1.53a2582f4e1efp-48, 0x1.a89401fa71733p-46, -0x1.fd3a0afb9691bp-44, -0x1.27023eb68981cp-46,
    0x1.e0ddb9a631e83p-46, -0x1.84a7e75b6f6e4p-47, -0x1.90d04cd7cc834p-44, 0x1.1ef78ce2d07f2p-44,
    -0x1.1b61f10522625p-44, 0x1.83b54b606bd5cp-46, 0x1.ebe708164c759p-45, -0x1.7af966c548a3p-44,
    0x1.46fb79bf6d4cbp-44, 0x1.ab73b16bf4984p-44, -0x1.17cc552774458p-45, 0x1.324911f56db29p-44,
    0x1.b36537e3375b2p-44, -0x1.def40b87d36d9p-44, -0x1.def40b87d36d9p-44, -0x1.82de51de06076p-44,
    -0x1.accec41d52e6cp-44, -0x1.accec41d52e6cp-44, 0x1.c93c1df5bb3b6p-44, -0x1.bd1f01ab60655p-44,
    -0x1.bd1f01ab60655p-44, 0x1.e267b0b7efae1p-44, 0x1.e267b0b7efae1p-44, 0x1.5ccc45d257531p-47,
    0x1.ef35793c7673p-45, 0x1p+0, 0x1.fp-1, 0x1.ep-1, 0x1.d8p-1, 0x1.c8p-1, 0x1.b8p-1, 0x1.bp-1,
    0x1.a8p-1, 0x1.98p-1, 0x1.9p-1, 0x1.88p-1, 0x1.8p-1, 0x1.78p-1, 0x1.7p-1, 0x1.68p-1, 0x1.6p-1,
    0x1.58p-1, 0x1.5p-1, 0x1.48p-1, 0x1.4p-1, 0x1.38p-1, 0x1.38p-1, 0x1.3p-1, 0x1.28p-1, 0x1.28p-1,
    0x1.2p-1, 0x1.18p-1, 0x1.18p-1, 0x1.1p-1, 0x1.1p-1, 0x1.08p-1, 0x1p-1};
static const real POW_POLY[] __attribute__((aligned(64))) = {
    0x1.555555555554cp-2, -0x1.ffffffffffef5p-3, 0x1.99999999ebf0fp-3, -0x1.5555555850e8p-3,
    0x1.2492420c5d254p-3, -0x1.ffffaccaca79cp-4, 0x1.c798259ffaf6ap-4, -0x1.9b245d54f5824p-4};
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
static const real TRIG_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.8f8b83c69a60bp-3, 0x1.87de2a6aea963p-2, 0x1.1c73b39ae68c8p-1, 0x1.6a09e667f3bcdp-1,
    0x1.a9b66290ea1a3p-1, 0x1.d906bcf328d46p-1, 0x1.f6297cff75cbp-1, 0x1p+0, 0x1.f6297cff75cbp-1,
    0x1.d906bcf328d46p-1, 0x1.a9b66290ea1a3p-1, 0x1.6a09e667f3bcdp-1, 0x1.1c73b39ae68c8p-1,
    0x1.87de2a6aea963p-2, 0x1.8f8b83c69a60bp-3, 0x1p+0, 0x1.f6297cff75cbp-1, 0x1.d906bcf328d46p-1,
    0x1.a9b66290ea1a3p-1, 0x1.6a09e667f3bcdp-1, 0x1.1c73b39ae68c8p-1, 0x1.87de2a6aea963p-2,
    0x1.8f8b83c69a60bp-3, 0, -0x1.8f8b83c69a60bp-3, -0x1.87de2a6aea963p-2, -0x1.1c73b39ae68c8p-1,
    -0x1.6a09e667f3bcdp-1, -0x1.a9b66290ea1a3p-1, -0x1.d906bcf328d46p-1, -0x1.f6297cff75cbp-1, 0,
    -0x1.26d19b9ff8d82p-57, -0x1.72cedd3d5a61p-57, 0x1.b25dd267f66p-55, -0x1.bdd3413b26456p-55,
    0x1.9f630e8b6dac8p-60, 0x1.457e610231ac2p-56, 0x1.562172a361fd3p-56, 0, 0x1.562172a361fd3p-56,
    0x1.457e610231ac2p-56, 0x1.9f630e8b6dac8p-60, -0x1.bdd3413b26456p-55, 0x1.b25dd267f66p-55,
    -0x1.72cedd3d5a61p-57, -0x1.26d19b9ff8d82p-57, 0, 0x1.562172a361fd3p-56, 0x1.457e610231ac2p-56,
    0x1.9f630e8b6dac8p-60, -0x1.bdd3413b26456p-55, 0x1.b25dd267f66p-55, -0x1.72cedd3d5a61p-57,
    -0x1.26d19b9ff8d82p-57, 0, 0x1.26d19b9ff8d82p-57, 0x1.72cedd3d5a61p-57, -0x1.b25dd267f66p-55,
    0x1.bdd3413b26456p-55, -0x1.9f630e8b6dac8p-60, -0x1.457e610231ac2p-56, -0x1.562172a361fd3p-56,
    0, 0x1.a6a58cd547c73p-57, 0x1.27da1e40346b9p-56, -0x1.61f3659bbdf6dp-55, 0,
    0x1.61f3659bbdf6dp-55, -0x1.27da1e40346b9p-56, -0x1.a6a58cd547c73p-57, 0, 0x1.a6a58cd547c73p-57,
    0x1.27da1e40346b9p-56, -0x1.61f3659bbdf6dp-55, 0, 0x1.61f3659bbdf6dp-55, -0x1.27da1e40346b9p-56,
    -0x1.a6a58cd547c73p-57};
static const real SIN_POLY[] __attribute__((aligned(64))) = {
    -0x1.5555555555555p-3, 0x1.111111110f60dp-7, -0x1.a01a010b0a371p-13, 0x1.71caef7073c64p-19};
static const real COS_POLY[] __attribute__((aligned(64))) = {
    -0x1.ffffffffffffdp-2, 0x1.555555554f732p-5, -0x1.6c16c085c819ap-10, 0x1.9ffe38fbd53a8p-16};
static const real TAN_POLY[] __attribute__((aligned(64))) = {
    0x1.55555555555dp-2, 0x1.11111110b5e0fp-3, 0x1.ba1ba4710780cp-5, 0x1.664acd5214b0ap-6,
    0x1.25c5694a81ccbp-7};
#define HALF_PI_HI ((real)0x1.921fb54442d18p+0)
#define HALF_PI_LO ((real)0x1.1a62633145c07p-54)
static const real ASIN_POLY[] __attribute__((aligned(64))) = {
    0x1.5555555555401p-3, 0x1.3333333362becp-4, 0x1.6db6db49766cp-5, 0x1.f1c72a1f5de78p-6,
    0x1.6e8a23a7c950fp-6, 0x1.1c693c5c7c371p-6, 0x1.c72f846315e8ep-7, 0x1.8d8aacae76737p-7,
    0x1.b5ee65cee0561p-8, 0x1.394b853ea5aa4p-6, -0x1.ff7df02f09fb8p-7, 0x1.0216d656d1668p-5};
#define ATAN_SATURATED ((real)0x1p+59)
#define ATAN_LAST_ROW ((real)0x1.800000000000fp+48)
static const real ATAN_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.ff55bb72cfep-5, 0x1.fd5ba9aac2f6p-4, 0x1.7b97b4bce5bp-3, 0x1.f5b75f92c80ep-3,
    0x1.362773707ebc8p-2, 0x1.6f61941e4defp-2, 0x1.a64eec3cc24p-2, 0x1.dac670561bb5p-2,
    0x1.0657e94db30dp-1, 0x1.1e00babdefeb4p-1, 0x1.345f01cce37bcp-1, 0x1.4978fa3269eep-1,
    0x1.5d58987169b18p-1, 0x1.700a7c5784634p-1, 0x1.819d0b7158a4cp-1, 0, -0x1.639269b0da47ep-53,
    0x1.b8cb225e627dp-53, 0x1.1347b0b4f881dp-54, -0x1.4ea9238610a08p-54, 0x1.e69c5abb498d2p-53,
    0x1.1ce2a8c848b74p-55, -0x1.a49bd836a17p-53, -0x1.2ea406ee84d0fp-55, -0x1.d5b495f6349e6p-56,
    -0x1.928df287a668fp-58, -0x1.77ef7641c777fp-54, 0x1.2483350fe548bp-53, 0x1.0028e4bc5e7cap-57,
    -0x1.8c34d25aadef6p-56, 0x1.90227758b11bap-54};
static const real ATAN_POLY[] __attribute__((aligned(64))) = {
    -0x1.55555555554cep-2, 0x1.999999972ace8p-3, -0x1.24922d9e076e7p-3, 0x1.c6284dfcf9911p-4};
#define ERF_SATURATED ((real)0x1.7cp+2)
#define ERF_WIDTH ((real)0x1.89p-2)
#define ERF_DENSITY ((real)0x1.4d843bedc2c4cp+1)
#define ERF_COLUMNS 15
static const real ERF_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.a69c11e3ee834p-2, 0x1.71d26574ae2d6p-1, 0x1.cb068a822ab81p-1, 0x1.f0ad3ee4b945ep-1,
    0x1.fc98274727dcep-1, 0x1.ff6c300ed5229p-1, 0x1.ffecfb6c638fep-1, 0x1.fffe26683972ap-1,
    0x1.ffffdd44304cap-1, 0x1.fffffe155c8d5p-1, 0x1.ffffffebaa21cp-1, 0x1.ffffffff5e22bp-1,
    0x1.fffffffffc3a7p-1, 0x1.ffffffffffef2p-1, 0x1.ffffffffffffcp-1, 0x1.20dd750429b6dp+0,
    0x1.f29ab427dce91p-1, 0x1.4083f8cea6b8fp-1, 0x1.32ed21c76019ep-2, 0x1.b5d5ef7a0251cp-4,
    0x1.d13615fe14a2bp-6, 0x1.702c27aaf9008p-8, 0x1.b20dfeafa3c9ap-11, 0x1.7d2737527c3f9p-14,
    0x1.f297f5f162839p-18, 0x1.e5cc5372ecb2cp-22, 0x1.608e1caaf5cb2p-26, 0x1.7d251e85c2864p-31,
    0x1.32e9c143bbdb7p-36, 0x1.70281aa47c7a2p-42, 0x1.48efb6285b3abp-48, 0, 0x1.e1bba7f0c2d4ep-58,
    0x1.f0331fac83d0dp-55, -0x1.02b2d71f6c361p-56, 0x1.fd367784dcde2p-57, -0x1.bf0f3af7f355cp-56,
    0x1.8d2f3517bdb9fp-55, -0x1.a582c210f634ep-56, -0x1.64deddc2ffbecp-55, -0x1.674ec3e746e39p-57,
    -0x1.40d69dc89ebc3p-56, -0x1.b556bc3e7ec4p-56, 0x1.be5fef57002d2p-57, 0x1.3b157380fd7d9p-56,
    0x1.c542430b4bce8p-55, 0x1.ebfcbe57afb1cp-55, 0x1.1a4a4efaf6024p-56, 0x1.67afee0b7d81dp-52,
    0x1.45d549cdfc57ep-51, -0x1.ec4bc450bc35cp-52, -0x1.ba8e206e2c9b3p-54, 0x1.63bdd7ef2dae2p-53,
    -0x1.e8df3cd606561p-58, -0x1.f9726bbb13de1p-56, 0x1.00a521d22a6b5p-59, 0x1.a626e1517af0cp-59,
    0x1.3feb86db05eeap-63, -0x1.53ee05aa08006p-63, -0x1.44c2202960754p-65, -0x1.1b24a988a2a2p-68,
    -0x1.21d15fbf8c23bp-72, -0x1.7b3968389c38cp-77, 0x1.c1e7b7923e5c2p-55, -0x1.7eb7bf4899144p-2,
    -0x1.ec0a98f53df5dp-2, -0x1.616286a44de53p-2, -0x1.5012b65126c6bp-3, -0x1.be5b84d9e88d6p-5,
    -0x1.a7e6d6ac1a343p-7, -0x1.2386463e170dap-9, -0x1.249099f6d054dp-12, -0x1.ae8c58d0c1548p-16,
    -0x1.d21c2b9125405p-20, -0x1.7417fce1adcdep-24, -0x1.b6d67ce466b94p-29, -0x1.7ed130df501e4p-34,
    -0x1.ee87dec755b6dp-40, -0x1.d9687eb2a6d36p-46, -0x1.812746b037ac1p-2, -0x1.d4f63ea8577b7p-3,
    0x1.30e0ddddc3042p-5, 0x1.51e22a2d539b9p-3, 0x1.0efa29580de6ep-3, 0x1.ed7d10ca68122p-5,
    0x1.26b2572385b33p-6, 0x1.e5f42794f26abp-9, 0x1.1b8a5b447bc17p-11, 0x1.daf1c257fd38cp-15,
    0x1.200698763f1c4p-18, 0x1.fcee2b19692b3p-23, 0x1.48e6dcf458099p-27, 0x1.37ef550736febp-32,
    0x1.b32fac8b07888p-38, 0x1.bf5e90fde6e1dp-44, 0x1.4c159e5cfcd86p-40, 0x1.5922eaf67a996p-3,
    0x1.2ac67d59f08a7p-3, 0x1.489b8b2d8d0dp-6, -0x1.7fe31fd981466p-5, -0x1.44b3f2f393fcbp-5,
    -0x1.0ca75cb7744fcp-6, -0x1.15cb4a4b3b91cp-8, -0x1.8284a1c861a16p-11, -0x1.763f5c7b8e75bp-14,
    -0x1.00ee7ce253e96p-17, -0x1.fa209e5be0364p-22, -0x1.6866defbda9a8p-26, -0x1.7521538e0a874p-31,
    -0x1.19fb55537ba5fp-36, -0x1.3810fc179cbadp-42, 0x1.ce2f219c2dd15p-4, 0x1.5ed1a6eedd6d5p-5,
    -0x1.ca65a142119dp-5, -0x1.e1213725e1a74p-5, -0x1.65c48040989cap-7, 0x1.94c0d23e47cacp-7,
    0x1.3e17b550df84fp-7, 0x1.c341118f6bb16p-9, 0x1.85a161b80c5d6p-11, 0x1.bdd57aa809ed4p-14,
    0x1.5f39ed4c1e15bp-17, 0x1.852bf9a33ea84p-21, 0x1.334bd39b24df2p-25, 0x1.5ceee93a0e12ap-30,
    0x1.1eb34eb522b4p-35, 0x1.568692df99b5cp-41, 0x1.e53f4aaba652dp-30, -0x1.9d069108d1278p-5,
    -0x1.92d12c2abfd8bp-6, 0x1.19ad0ce680109p-6, 0x1.28472d28b5cfp-6, 0x1.5dccd4e4bf625p-9,
    -0x1.938404f4eee01p-9, -0x1.ffe3babe3b62ep-10, -0x1.27b0dcb3e38dfp-11, -0x1.9d84e9ae60b8p-14,
    -0x1.7ccebe18957e8p-17, -0x1.e02b522d10535p-21, -0x1.a7b1b39a66078p-25, -0x1.094718a17aecbp-29,
    -0x1.dbe33e99238f4p-35, -0x1.33d70acac99f8p-40, -0x1.b82d06cf04987p-6, -0x1.31e851aea4c2ep-8,
    0x1.32a00adbe392p-6, 0x1.10e5c9003f60ep-7, -0x1.5d719129a96d9p-8, -0x1.20a1db423c01cp-8,
    -0x1.2bb373f654c42p-12, 0x1.6410977b18fb8p-11, 0x1.4d3da21a2bdd6p-12, 0x1.2df1fc0e8bdp-14,
    0x1.4df208b881ecep-17, 0x1.e684c12f93195p-21, 0x1.e45b21ecb1c65p-25, 0x1.509f4da42b338p-29,
    0x1.4b2a93512743ap-34, 0x1.d19ab976fdfd9p-40, 0x1.bbec5a76a4394p-22, 0x1.70b2910030392p-7,
    0x1.b7a76d52b1d7ap-10, -0x1.8e8a0378cdde9p-8, -0x1.df5c3d07fcdbdp-10, 0x1.93f47908907adp-10,
    0x1.b023283509f12p-11, -0x1.3c3468dc619ep-15, -0x1.0220a0e27c029p-13, -0x1.5840a1960d69bp-15,
    -0x1.dd9ea0eb3b19ep-18, -0x1.9a9643c6b8cc5p-21, -0x1.d2e07d7acb59ap-25, -0x1.6b0610b750ca4p-29,
    -0x1.89d86b3b9ff59p-34, -0x1.2e0e42156211bp-39, 0x1.56223da8bbb4fp-8, -0x1.b27bb205acaf9p-15,
    -0x1.01359c1de8767p-8, -0x1.0b3d5e933260fp-14, 0x1.b34e09be5bdaap-10, 0x1.a215c727979a2p-13,
    -0x1.7ffeb4a4a920cp-12, -0x1.cb92263b3de33p-14, 0x1.74377db2b70e2p-16, 0x1.25ab21e12f8f3p-16,
    0x1.157bcf7e880e7p-18, 0x1.2289b3e9ddcadp-21, 0x1.7f6ebf399a136p-25, 0x1.50ad98c3389a7p-29,
    0x1.951f581bc6246p-34, 0x1.542ea79614d39p-39, 0x1.3c35d43d257b5p-16, -0x1.05a7bd1f8db8ep-9,
    0x1.3ee587e7e4cdfp-12, 0x1.1f3afd6c83e65p-10, -0x1.834fcca159ecep-13, -0x1.6f751674330c1p-12,
    0x1.72da3589fc427p-16, 0x1.1304410892485p-14, 0x1.15305bc816f2cp-17, -0x1.41d54ac0b4a08p-18,
    -0x1.002c6cd07b4c6p-19, -0x1.58b56c23c1cbdp-22, -0x1.0e47cc27397bep-25, -0x1.0f93c22f21cadp-29,
    -0x1.6da3457f09d1fp-34, -0x1.525c78d097d32p-39, -0x1.e2bdb212b10edp-11, 0x1.2c8f9ad51a0d3p-13,
    0x1.3619b253abc43p-11, -0x1.be24984002a52p-13, -0x1.cae538cb87fc8p-13, 0x1.6e2695aa5fb1ap-14,
    0x1.a9d8d0b8ecc18p-15, -0x1.cb1c9d8bdd77dp-17, -0x1.156d2fc9e3327p-17, 0x1.bf58f8e898a82p-24,
    0x1.5ea93d7465e09p-21, 0x1.57b0ee3f35107p-23, 0x1.501f770cd1c88p-26, 0x1.8e3264492cee4p-30,
    0x1.32f87e75abce1p-34, 0x1.3f8e67a6e2476p-39, 0x1.17f84cb1da0c3p-13, 0x1.301f28804251cp-12,
    -0x1.f1b11785da596p-14, -0x1.029f848579bf2p-13, 0x1.5a4f0f144d99p-14, 0x1.9e8ebe521fep-16,
    -0x1.789d49362ce6bp-16, -0x1.f4b735d242102p-19, 0x1.890b75238584fp-19, 0x1.5eeae128e9e77p-21,
    -0x1.0fc55a1bdde78p-23, -0x1.0da5fca1f5f4dp-24, -0x1.59458167ce63ap-27, -0x1.e75d8067e6a34p-31,
    -0x1.ad7d534090d81p-35, -0x1.f31b39a099bfcp-40};
#define TANH_SATURATED ((real)0x1.4p+4)
#define TANH_COLUMNS 1
static const real TANH_TABLE[] __attribute__((aligned(64))) = {
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
